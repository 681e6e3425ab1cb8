//go:build linux && (amd64 || arm64)

package clock

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

const (
	pageSize = 4096
	// The monotonic clocks start at a fixed value, so that arithmetic on them rounds alike in every run.
	uptimeAtStart = 1000 * time.Second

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
	clockIDs             = 16

	// These have a bit for each clock. The others, which count processor time, are left to the kernel.
	dateClocks    = 1<<clockRealtime | 1<<clockRealtimeCoarse | 1<<clockRealtimeAlarm | 1<<clockTAI
	virtualClocks = dateClocks | 1<<clockMonotonic | 1<<clockMonotonicRaw | 1<<clockMonotonicCoarse |
		1<<clockBoottime | 1<<clockBoottimeAlarm
)

// Page is the memory that the server, the supervisor and the tree share. Its times count from the program's start.
type Page struct {
	// These are for the code in the tree's vDSO. Whoever writes now, which must come first, only ever raises it.
	now                    atomic.Int64
	readsLeft, coarseUntil atomic.Int64
	// While flowing, the time is the real monotonic clock plus offset.
	flowing, offset atomic.Int64
	// origins holds what the monotonic clocks, and then those of the date, show at time 0.
	origins [2]atomic.Int64
	// second saves that code a long constant.
	second time.Duration

	// The server's order. Until is negative while there is none.
	until               atomic.Int64
	outputsSeen         atomic.Uint64
	serial              atomic.Uint32
	watching, realSpeed atomic.Bool

	// What the server does to the terminal.
	inputsBegun, inputsDone, outputs atomic.Uint64
	reading                          atomic.Bool
	terminalClosed                   atomic.Bool
	// repliedAt is the count of outputs at the last that had a reply.
	repliedAt atomic.Uint64

	// The supervisor's side.
	moving atomic.Bool
	heldUp atomic.Int64
	rest   Rest
	// timers holds the earliest of those that were armed at that rest, up to one without a TID.
	timers [64]Timer
	// slowness is why the clock does not skip, and hindrance the last thing that it kept a process from.
	slowness, hindrance sharedCause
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
	page.second = time.Second
	page.origins[0].Store(int64(uptimeAtStart))
	page.SetDate(start)
	page.beginCoarseSteps()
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

// Elapsed is the whole milliseconds of Now.
func (p *Page) Elapsed() time.Duration { return instant(p.Now()) }

// SetDate changes the date that the tree reads, and nothing else. It is rounded up to a whole millisecond, so that
// readings do not carry the date's milliseconds over at another moment than the clock's.
func (p *Page) SetDate(date time.Time) {
	p.origins[1].Store(int64(roundUp(time.Duration(date.UnixNano())) - p.Elapsed()))
}

// Slowness says why the clock does not skip, if the cause is in the tree.
func (p *Page) Slowness() Cause { return p.slowness.load() }

// Hindrance says what a process last tried that it cannot do on the clock.
func (p *Page) Hindrance() Cause { return p.hindrance.load() }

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
			p.timers[count] = Timer{TID: timer.owner, Set: instant(timer.set), Due: instant(timer.firesAt())}
			count++
		}
	}
	clear(p.timers[count:])
}

// HeldUp grows while the tree waits for a processor or a disk, and shrinks a little while it runs.
func (p *Page) HeldUp() time.Duration { return time.Duration(p.heldUp.Load()) }

// SetRealSpeed makes the clock run as the real one does, with or without an order.
func (p *Page) SetRealSpeed(on bool) { p.realSpeed.Store(on) }

// CloseTerminal makes the supervisor let go of the terminal's master, so that closing it hangs up.
func (p *Page) CloseTerminal() { p.terminalClosed.Store(true) }

// BeginInput comes before all that the server does to wake the program. The clock stays until the program has reacted.
func (p *Page) BeginInput() {
	p.inputsBegun.Add(1)
	p.awaitMove()
	p.stepToOwnPhase()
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

func isVirtual(clock int32) bool { return clock >= 0 && virtualClocks>>clock&1 != 0 }

// origin is what a virtual clock shows at time 0.
func (p *Page) origin(clock int32) time.Duration {
	return time.Duration(p.origins[dateClocks>>uint32(clock)&1].Load())
}

// timeAt is when a virtual clock shows a value. That may be before time 0.
func (p *Page) timeAt(clock int32, value time.Duration) time.Duration {
	if value == Never {
		return Never
	}
	return after(-p.origin(clock), value)
}

func realNow() time.Duration { return kernelTime(clockMonotonic) }

// kernelTime is 0 for a clock that does not exist.
func kernelTime(clock int32) time.Duration {
	var now syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(clock), uintptr(unsafe.Pointer(&now)), realClockMark)
	return time.Duration(now.Nano())
}
