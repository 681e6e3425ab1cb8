package pty

import (
	"sync"
	"sync/atomic"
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

// readChunk delivers what one read gives. It returns 0 if there is nothing for now, and an error at the end of output.
func (p *Process) readChunk() (int, error) {
	r := &p.reader
	r.mutex.Lock()
	defer r.mutex.Unlock()
	n, err := p.backend.read(r.buffer[:])
	if n > 0 {
		r.total.Add(uint64(n))
		p.reply(r.deliver(r.buffer[:n]))
	}
	return n, err
}

func (p *Process) readOutput() {
	defer close(p.reader.done)
	ended := false
	take := func() bool {
		n, err := p.readChunk()
		ended = err != nil
		return ended || n > 0
	}
	for !ended && p.backend.awaitOutput(take) == nil {
	}
}

// drain delivers all that has been written so far, and reports whether the terminal was then empty.
func (p *Process) drain() bool {
	// A companion whose pipe is full only seems to be asleep.
	p.DrainCompanions()
	total := 0
	for n := 1; n > 0 && total < maxDrainBytes; total += n {
		n, _ = p.readChunk()
	}
	return total < maxDrainBytes
}
