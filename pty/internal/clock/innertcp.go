//go:build linux && amd64

package clock

import "syscall"

// unsentBytes is SIOCOUTQNSD.
const unsentBytes = 0x894b

// flushInnerTCP sends what the tree's connections to itself hold back, and says whether that was all. A small write
// often waits for an acknowledgement that the other end delays, on a timer of the kernel's.
func (s *Supervisor) flushInnerTCP() (flushed bool) {
	if s.innerTCPIsEmpty() {
		return true
	}
	for _, socket := range s.peers.innerTCP {
		if s.isStillOpen(socket) {
			_ = socket.holder.borrow(socket.fd, func(fd int) { _ = syscall.SetsockoptInt(fd, syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1) })
		}
	}
	return s.innerTCPIsEmpty()
}

func (s *Supervisor) innerTCPIsEmpty() bool {
	empty := true
	for _, socket := range s.peers.innerTCP {
		var unsent int32
		if !s.isStillOpen(socket) {
			s.peers.changed = true
		} else if socket.holder.borrow(socket.fd, func(fd int) { ioctl(fd, unsentBytes, &unsent) }) != 0 || unsent > 0 {
			empty = false
		}
	}
	return empty
}
