//go:build linux && (amd64 || arm64)

package clock

import (
	"slices"
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// unsentBytes is SIOCOUTQNSD.
const unsentBytes = 0x894b

// innerSocket is one end of a TCP connection of the tree to itself.
type innerSocket struct {
	openFile
	inode uint64
	// shown is what sock_diag last told of it. That is asked only where the socket cannot be borrowed.
	shown proc.InetSocket
}

// flushInnerTCP is false while bytes are on their way through the tree's connections to itself. A small write often waits
// for an acknowledgement that the other end delays, on a timer of the kernel's. Bytes that stay back for another reason,
// or that cannot be seen, are noted as a reason for real speed.
func (s *Supervisor) flushInnerTCP(seen *observation) (flushed bool) {
	if holder, _ := s.findHeldBytes(); holder == nil {
		return true
	}
	for _, socket := range s.peers.innerTCP {
		if s.isStillOpen(socket.openFile) {
			_ = socket.holder.borrow(socket.fd, acknowledgeNow)
		}
	}
	holder, soonSent := s.findHeldBytes()
	if holder != nil && !soonSent {
		seen.kernelTimer = newCause(HeldBackTCP, holder)
	}
	return !soonSent
}

func acknowledgeNow(fd int) {
	_ = syscall.SetsockoptInt(fd, syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1)
}

// findHeldBytes gives a process whose socket may hold bytes back, or nil. If they are known to wait only for an
// acknowledgement, the kernel will send them within 200 ms.
func (s *Supervisor) findHeldBytes() (holder *process, soonSent bool) {
	for i := range s.peers.innerTCP {
		socket := &s.peers.innerTCP[i]
		if !s.isStillOpen(socket.openFile) {
			s.peers.changed = true
			continue
		}
		var unsent int32
		if socket.holder.borrow(socket.fd, func(fd int) { ioctl(fd, unsentBytes, &unsent) }) == 0 {
			if unsent > 0 {
				holder = socket.holder
			}
			continue
		}
		if !s.askAbout(socket) || socket.shown.NotSent > 0 {
			holder, soonSent = socket.holder, soonSent || socket.shown.Unacked > 0
		}
	}
	return holder, soonSent
}

// askAbout brings what sock_diag has shown up to date, and is false if it cannot see the socket.
func (s *Supervisor) askAbout(socket *innerSocket) (visible bool) {
	if socket.shown.Inode != 0 {
		if now, found := s.reader.Refresh(socket.shown); found {
			socket.shown = now
		} else {
			// The connection has ended, and holds nothing.
			socket.shown.NotSent, socket.shown.Unacked = 0, 0
		}
		return true
	}
	all := append(s.reader.InetSockets(syscall.AF_INET, syscall.IPPROTO_TCP),
		s.reader.InetSockets(syscall.AF_INET6, syscall.IPPROTO_TCP)...)
	for i := range s.peers.innerTCP {
		other := &s.peers.innerTCP[i]
		if at := slices.IndexFunc(all, func(shown proc.InetSocket) bool { return shown.Inode == other.inode }); at >= 0 {
			other.shown = all[at]
		}
	}
	return socket.shown.Inode != 0
}
