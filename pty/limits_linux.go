package pty

import "github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"

// SystemLimits tries this system.
func SystemLimits() Limits {
	return Limits{HidesWaits: !proc.ShowsOurCalls(), LosesOrphans: !proc.CanAdoptOrphans()}
}
