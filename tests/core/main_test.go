// Package core tests the stdio server's binary against real programs.
package core

import (
	"strconv"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

type args = harness.Args

const vim = "vim -u NONE -N -n -i NONE"

func TestMain(m *testing.M) { harness.Main(m) }

// start runs a server for a parallel test.
func start(t *testing.T, flags ...string) *harness.Server {
	t.Helper()
	return startWith(t, harness.Options{Flags: flags})
}

func startWith(t *testing.T, options harness.Options) *harness.Server {
	t.Helper()
	t.Parallel()
	testenv.Program(t, "bash")
	return harness.StartWith(t, options)
}

// showInput runs a raw-mode program that sets modes, and then shows the bytes that it reads after "READY ".
func showInput(s *harness.Server, modes string) {
	s.Script("stty raw -echo; printf '" + modes + "READY '; cat -v")
	s.Sees("READY")
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

func numbers(result harness.Result) []int {
	var list []int
	for _, group := range result["groups"].([]any) {
		n, _ := strconv.Atoi(group.(string))
		list = append(list, n)
	}
	return list
}
