//go:build linux && amd64

package clock

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

const (
	pageSize = 4096
	clockIDs = 16
	// The monotonic clocks start at a fixed value, so that arithmetic on them rounds alike in every run.
	uptimeAtStart = 1000 * time.Second

	// A program may read a standing clock this often between two rests. Ordinary work stays below that, and so takes no
	// time at all, however its threads interleave. Past it the program is taken to spin, and each read is a step.
	freeReads = 100_000
	readStep  = 1000 // nanoseconds

	// realClockMark, as a third argument, takes clock_gettime past the filter.
	realClockMark = 0x7ea1c10c
)

const (
	clockRealtime        = 0
	clockMonotonic       = 1
	clockMonotonicRaw    = 4
	clockRealtimeCoarse  = 5
	clockMonotonicCoarse = 6
	clockBoottime        = 7
	clockRealtimeAlarm   = 8
	clockBoottimeAlarm   = 9
	clockTAI             = 11
)

// Page is the memory that the server, the supervisor and the tree share. Its times count from the program's start.
type Page struct {
	// These are for the code in the tree's vDSO. Whoever writes now only ever raises it.
	now       atomic.Int64
	readsLeft atomic.Int64
	// While flowing, the time is the real monotonic clock plus offset.
	flowing, offset atomic.Int64
	// origins holds what each clock showed at the start, or -1 for one that is left to the kernel.
	origins [clockIDs]time.Duration

	// The server's order. Until is negative while there is none.
	until               atomic.Int64
	outputsSeen         atomic.Uint64
	serial              atomic.Uint32
	watching, realSpeed atomic.Bool

	// What the server does to the terminal.
	inputsBegun, inputsDone, outputs atomic.Uint64
	reading                          atomic.Bool
	// repliedAt is the count of outputs at the last that had a reply.
	repliedAt atomic.Uint64

	// The supervisor's side.
	moving atomic.Bool
	heldUp atomic.Int64
	rest   Rest
	// timers holds the earliest of those that were armed at that rest, up to one without a TID.
	timers [64]Timer
}

// NewPage makes a clock that stands at start, and a file through which the supervisor can map it.
func NewPage(start time.Time) (page *Page, fd int, err error) {
	const closeOnExec, allowSealing, addSeals, sealShrink = 1, 2, 1033, 2
	name := []byte("tui-clock\x00")
	file, _, errno := syscall.RawSyscall(sysMemfdCreate, uintptr(unsafe.Pointer(&name[0])), closeOnExec|allowSealing, 0)
	if errno != 0 {
		return nil, 0, errno
	}
	if err = syscall.Ftruncate(int(file), pageSize); err == nil {
		// A file that shrank would crash all who have it mapped.
		_, _, _ = syscall.RawSyscall(syscall.SYS_FCNTL, file, addSeals, sealShrink)
		page, err = mapPage(int(file))
	}
	if err != nil {
		_ = syscall.Close(int(file))
		return nil, 0, err
	}
	for id := range page.origins {
		switch id {
		case clockRealtime, clockRealtimeCoarse, clockRealtimeAlarm, clockTAI:
			page.origins[id] = time.Duration(start.UnixNano())
		case clockMonotonic, clockMonotonicRaw, clockMonotonicCoarse, clockBoottime, clockBoottimeAlarm:
			page.origins[id] = uptimeAtStart
		default:
			page.origins[id] = -1
		}
	}
	page.until.Store(-1)
	page.readsLeft.Store(freeReads)
	return page, int(file), nil
}

func mapPage(fd int) (*Page, error) {
	memory, err := syscall.Mmap(fd, 0, pageSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	return (*Page)(unsafe.Pointer(&memory[0])), nil
}

// Unmap frees the page, which must not be used again.
func (p *Page) Unmap() { _ = syscall.Munmap(unsafe.Slice((*byte)(unsafe.Pointer(p)), pageSize)) }

// Now is the program's time.
func (p *Page) Now() time.Duration {
	if p.flowing.Load() != 0 {
		if now := realNow() + time.Duration(p.offset.Load()); p.flowing.Load() != 0 {
			p.raise(now)
		}
	}
	return time.Duration(p.now.Load())
}

// Give replaces the last order, and returns the serial number with which the supervisor will answer.
func (p *Page) Give(order Order) uint32 {
	p.until.Store(int64(order.Until))
	p.outputsSeen.Store(order.OutputsSeen)
	p.watching.Store(order.Watching)
	serial := p.serial.Add(1)
	p.awaitMove()
	return serial
}

// Stand withdraws the order.
func (p *Page) Stand() uint32 { return p.Give(Order{Until: -1}) }

// Rest is the answer to the last order, once the supervisor has announced it.
func (p *Page) Rest() Rest { return p.rest }

// Timers gives the earliest timers that were armed at the last rest that was announced.
func (p *Page) Timers() (timers []Timer) {
	for _, timer := range p.timers {
		if timer.TID == 0 {
			break
		}
		timers = append(timers, timer)
	}
	return timers
}

func (p *Page) listTimers(armed schedule) {
	count := 0
	for _, timer := range armed {
		if timer.owner != 0 && count < len(p.timers) {
			p.timers[count] = Timer{TID: timer.owner, Due: timer.firesAt().Truncate(grain)}
			count++
		}
	}
	clear(p.timers[count:])
}

// HeldUp grows while the tree waits for a processor or a disk, and shrinks a little while it runs.
func (p *Page) HeldUp() time.Duration { return time.Duration(p.heldUp.Load()) }

// SetRealSpeed makes the clock run as the real one does, with or without an order.
func (p *Page) SetRealSpeed(on bool) { p.realSpeed.Store(on) }

// BeginInput comes before all that the server does to wake the program. The clock stays until the program has reacted.
func (p *Page) BeginInput() {
	p.inputsBegun.Add(1)
	p.awaitMove()
}

// EndInput follows BeginInput.
func (p *Page) EndInput() { p.inputsDone.Add(1) }

// Inputs counts the calls of BeginInput.
func (p *Page) Inputs() uint64 { return p.inputsBegun.Load() }

// BeginRead comes before each read of output. The clock stays until that has been delivered.
func (p *Page) BeginRead() { p.reading.Store(true) }

// EndEmptyRead follows BeginRead if there was no output.
func (p *Page) EndEmptyRead() { p.reading.Store(false) }

// EndRead follows BeginRead once the output has been delivered.
func (p *Page) EndRead(hasReply bool) {
	if count := p.outputs.Add(1); hasReply {
		p.repliedAt.Store(count)
	}
	p.reading.Store(false)
}

// hasNews says whether the order asks for a report after that many outputs.
func (p *Page) hasNews(outputs uint64) bool {
	if !p.watching.Load() {
		outputs = p.repliedAt.Load()
	}
	return outputs > p.outputsSeen.Load()
}

// awaitMove outwaits a move that was decided on before the caller's change. The supervisor may have died in it.
func (p *Page) awaitMove() {
	for tries := 0; p.moving.Load() && tries < 1000; tries++ {
		_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 50_000}, nil)
	}
}

// move sets the clock, unless the server has given input or another order since the caller looked.
func (p *Page) move(to time.Duration, serial uint32, inputs uint64) bool {
	p.moving.Store(true)
	defer p.moving.Store(false)
	if p.serial.Load() != serial || p.inputsBegun.Load() != inputs {
		return false
	}
	p.raise(to)
	return true
}

func (p *Page) raise(to time.Duration) {
	for now := p.now.Load(); now < int64(to) && !p.now.CompareAndSwap(now, int64(to)); now = p.now.Load() {
	}
}

func (p *Page) setFlowing(on bool) {
	switch {
	case on == (p.flowing.Load() != 0):
	case on:
		p.offset.Store(p.now.Load() - int64(realNow()))
		p.flowing.Store(1)
	default:
		now := p.Now()
		p.flowing.Store(0)
		p.raise(roundUp(now))
	}
}

// read is what the code in the vDSO does, for a read that takes as long as several of those.
func (p *Page) read(weight int64) time.Duration {
	if p.flowing.Load() == 0 && p.until.Load() >= 0 && p.readsLeft.Add(-weight) < 0 {
		p.now.Add(weight * readStep)
	}
	return p.Now()
}

// origin is what a clock showed at the start, if it is virtual.
func (p *Page) origin(clock int32) (time.Duration, bool) {
	if clock < 0 || clock >= clockIDs {
		return 0, false
	}
	return p.origins[clock], p.origins[clock] >= 0
}

func realNow() time.Duration { return kernelTime(clockMonotonic) }

// kernelTime is 0 for a clock that does not exist.
func kernelTime(clock int32) time.Duration {
	var now syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(clock), uintptr(unsafe.Pointer(&now)), realClockMark)
	return time.Duration(now.Nano())
}
