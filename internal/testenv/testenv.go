// Package testenv finds what tests need from the machine. Without it a test skips by name, or fails when CI=true.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root is the folder that holds go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// NodePackage returns the folder of an npm package that tests/node/package.json lists.
func NodePackage(t testing.TB, name string) string {
	t.Helper()
	Program(t, "node")
	dir := filepath.Join(Root(), "tests", "node", "node_modules", name)
	if _, err := os.Stat(dir); err != nil {
		Missing(t, name+" (npm ci --prefix tests/node)")
	}
	return dir
}

// Missing ends a test that cannot run without what.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("needs %s, which CI must provide", what)
	}
	t.Skipf("needs %s", what)
}
