//go:build linux && amd64

package clock

import (
	"strconv"
	"syscall"
)

// openFile is a descriptor in the tree, with the name that /proc gives its file.
type openFile struct {
	holder *process
	fd     int
	name   string
}

func (f openFile) path() string { return f.holder.path("fd/" + strconv.Itoa(f.fd)) }

func (s *Supervisor) openFiles(yield func(openFile) bool) {
	for _, p := range s.processes {
		id := p.living()
		for _, fd := range s.reader.Files(id) {
			if !yield(openFile{p, fd, linkTarget("/proc/" + strconv.Itoa(id) + "/fd/" + strconv.Itoa(fd))}) {
				return
			}
		}
	}
}

func (s *Supervisor) isStillOpen(f openFile) bool {
	return s.processes[f.holder.pid] == f.holder && linkTarget(f.path()) == f.name
}

// linkTarget is cut short, since only the names of special files matter.
func linkTarget(path string) string {
	var buffer [32]byte
	n, _ := syscall.Readlink(path, buffer[:])
	return string(buffer[:max(n, 0)])
}

func isTerminalMaster(name string) bool { return name == "/dev/ptmx" || name == "/dev/pts/ptmx" }

func isTerminalSlave(name string) bool {
	return name == "/dev/tty" || hasPrefix(name, "/dev/pts/") && !isTerminalMaster(name)
}

func isSocket(name string) bool { return hasPrefix(name, "socket:") }
