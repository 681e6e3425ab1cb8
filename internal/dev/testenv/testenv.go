// Package testenv finds what tests need from the machine. Without it a test skips by name, or fails when CI=true.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Tests start in their package's folder, and may leave it.
var startDir, _ = os.Getwd()

// Root is the folder that holds go.mod.
func Root() string {
	dir := startDir
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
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

// NodeForTypeScript returns a Node that runs TypeScript as it is: the one that .ci/install sets up, or else that on PATH.
func NodeForTypeScript(t testing.TB) string {
	t.Helper()
	for _, name := range []string{filepath.Join(Root(), ".tools", "node", "bin", "node"), "node"} {
		if path, err := exec.LookPath(name); err == nil && exec.Command(path, "-e", "process.exit(+!process.features.typescript)").Run() == nil {
			return path
		}
	}
	Missing(t, "Node 22.18 or later")
	return ""
}

// Python returns an interpreter that has a module: the one that .ci/install sets up, or else that on PATH.
func Python(t testing.TB, module string) string {
	t.Helper()
	for _, name := range []string{filepath.Join(Root(), ".tools", "python", "bin", "python3"), "python3"} {
		if path, err := exec.LookPath(name); err == nil && exec.Command(path, "-c", "import "+module).Run() == nil {
			return path
		}
	}
	Missing(t, "python3 with "+module)
	return ""
}

// VirtualClock skips a test on a system that is not meant to have one.
func VirtualClock(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("needs Linux on amd64 or arm64, for the virtual clock")
	}
}

// Missing ends a test that cannot run without what.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("needs %s, which CI must provide", what)
	}
	t.Skipf("needs %s", what)
}
