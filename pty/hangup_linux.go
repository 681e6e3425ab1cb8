package pty

import (
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

func (t *terminal) isHeldBy(tid int) bool {
	var reader proc.Reader
	return slices.ContainsFunc(reader.Files(tid), func(fd int) bool {
		// The name is gone from /dev/pts once the terminal is closed, but is not given out again while anybody holds it.
		return strings.TrimSuffix(proc.FileName(tid, fd), " (deleted)") == t.slave.Name()
	})
}
