//go:build linux && (amd64 || arm64)

package clock

import (
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// openFile is a descriptor in the tree, with the name that /proc gives its file.
type openFile struct {
	holder *process
	fd     int
	name   string
}

func (s *Supervisor) openFiles(yield func(openFile) bool) {
	for _, p := range s.processes {
		id := p.living()
		for _, fd := range s.reader.Files(id) {
			if !yield(openFile{p, fd, proc.FileName(id, fd)}) {
				return
			}
		}
	}
}

func (s *Supervisor) isStillOpen(f openFile) bool {
	return s.processes[f.holder.pid] == f.holder && proc.FileName(f.holder.living(), f.fd) == f.name
}

func isTerminalMaster(name string) bool { return name == "/dev/ptmx" || name == "/dev/pts/ptmx" }

func isTerminalSlave(name string) bool {
	return name == "/dev/tty" || hasPrefix(name, "/dev/pts/") && !isTerminalMaster(name)
}

// CanBorrowFiles is false where pidfd_getfd is denied or missing.
func CanBorrowFiles() bool {
	var ends [2]int
	if syscall.Pipe2(ends[:], syscall.O_CLOEXEC) != nil {
		return false
	}
	defer closeFile(ends[0])
	defer closeFile(ends[1])
	return proc.Borrow(syscall.Getpid(), syscall.Getpid(), ends[0], func(int) {}) == 0
}
