package cli

import (
	"bytes"
	"context"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/shortcut"
)

// callerKey holds the daemon.Caller of a command that runs inside the daemon.
type callerKey struct{}

// runHosted runs a command inside the daemon, for a client that took the shortcut.
func runHosted(ctx context.Context, call daemon.Caller, args []string) shortcut.Outcome {
	var stdout, stderr bytes.Buffer
	root := bareRoot()
	root.AddCommand(sendCommand(), outputCommand(), expectCommand())
	root.SetArgs(args)
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	status := execute(context.WithValue(ctx, callerKey{}, call), root)
	return shortcut.Outcome{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), Status: status}
}
