package pty

import (
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

const (
	// The kernel hands over no more than this in one read.
	chunkSize = 4096
	// More than the kernel can hold, so a drain that reads this much is facing a program that still writes.
	maxDrainBytes = 256 << 10
)

type outputReader struct {
	// mutex spans reading and delivery: otherwise an empty terminal would not mean a current screen.
	mutex   sync.Mutex
	buffer  [chunkSize]byte
	deliver func(output []byte) (reply []byte)
	total   atomic.Uint64
	done    chan struct{}
}

// readChunk delivers what one read gives. It returns 0 if there is nothing for now, and -1 at the end of output.
func (p *Process) readChunk(fd int) int {
	r := &p.reader
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for {
		n, err := unix.Read(fd, r.buffer[:])
		switch {
		case n > 0:
			r.total.Add(uint64(n))
			p.queueReply(r.deliver(r.buffer[:n]))
			return n
		case errors.Is(err, unix.EAGAIN):
			return 0
		case !errors.Is(err, unix.EINTR):
			// EIO is the normal end on Linux.
			return -1
		}
	}
}

func (p *Process) readOutput() {
	defer close(p.reader.done)
	conn, err := p.master.SyscallConn()
	n := 0
	read := func(fd uintptr) bool {
		n = p.readChunk(int(fd))
		return n != 0
	}
	for err == nil && n >= 0 {
		err = conn.Read(read)
	}
}

// drain delivers all that has been written so far, and reports whether the terminal was then empty.
func (p *Process) drain() bool {
	total := 0
	_ = control(p.master, func(fd int) error {
		for n := 1; n > 0 && total < maxDrainBytes; total += max(n, 0) {
			n = p.readChunk(fd)
		}
		return nil
	})
	return total < maxDrainBytes
}
