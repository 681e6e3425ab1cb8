// Package harness runs the real binary for end-to-end tests, and talks to it as an MCP host would.
package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

var (
	buildDir string
	builds   sync.Map
)

// Main runs a package's tests, and then removes what they built. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "mcp-tui-test-"); err == nil {
		// Some tests run the binary as another user.
		err = errors.Join(os.Chmod(buildDir, 0o755), os.Mkdir(raceDir(), 0o777), os.Chmod(raceDir(), 0o777))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	status := m.Run()
	if reportRaces() {
		status = 1
	}
	_ = os.RemoveAll(buildDir)
	os.Exit(status)
}

// raceDir is where the race detector writes in the binary. On stderr its report would be lost with a daemon's log or a
// session's screen, and the race would fail a test only by chance.
func raceDir() string { return filepath.Join(buildDir, "races") }

func reportRaces() (found bool) {
	reports, _ := filepath.Glob(filepath.Join(raceDir(), "*"))
	for _, path := range reports {
		report, _ := os.ReadFile(path)
		fmt.Printf("--- FAIL: a data race in the binary\n%s", report)
	}
	return len(reports) > 0
}

// coverDir is where scripts/coverage has the binary write what it ran. go test keeps GOCOVERDIR itself for its own use.
var coverDir = os.Getenv("BINARY_GOCOVERDIR")

// Binary returns the path of mcp-tui-test, built with the race detector if the test is.
func Binary(t testing.TB) string {
	t.Helper()
	if coverDir != "" {
		return Build(t, "./cmd/mcp-tui-test", "-cover")
	}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return Build(t, "./cmd/mcp-tui-test", "-race")
	}
	return Build(t, "./cmd/mcp-tui-test")
}

// Build compiles a main package of this module once for all tests, and returns the executable's path.
func Build(t testing.TB, pkg string, flags ...string) string {
	t.Helper()
	if buildDir == "" {
		t.Fatal("call harness.Main from TestMain")
	}
	path := filepath.Join(buildDir, strings.Join(flags, ""), filepath.Base(pkg))
	build, _ := builds.LoadOrStore(path, sync.OnceValue(func() error {
		noteSources()
		// Go stamps no commit into a test, and the binary refuses a daemon, or a test's stand-in, of another version.
		command := exec.Command("go", slices.Concat([]string{"build", "-buildvcs=false", "-o", path}, flags, []string{pkg})...)
		command.Dir = testenv.Root()
		if !slices.Contains(flags, "-race") {
			// As a release is built.
			command.Env = append(os.Environ(), "CGO_ENABLED=0")
		}
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("go build %s: %w\n%s", pkg, err, output)
		}
		return nil
	}))
	if err := build.(func() error)(); err != nil {
		t.Fatal(err)
	}
	return path
}

// noteSources keeps go test from reusing a result after a change: its cache tracks the folders that a test lists.
var noteSources = sync.OnceFunc(func() {
	_ = filepath.WalkDir(testenv.Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
			return filepath.SkipDir
		}
		return nil
	})
})
