//go:build linux && (amd64 || arm64)

package clock

import "github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"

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
