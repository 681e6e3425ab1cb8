//go:build linux && (amd64 || arm64)

package clock

import (
	"cmp"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// Where the kernel cannot be asked, the tree is at rest once it has used no processor time for this long.
const quietWindow = 10 * time.Millisecond

// A program with very many threads must not use up the descriptors.
const maxOpenViews = 900

// threadView holds a thread's files in /proc open, which makes reading them several times faster. 0 means not open.
type threadView struct {
	stat, syscall, schedstat int
	// runs changes whenever the thread has been on a processor.
	runs string
	// kernelTimer holds for as long as the process has spent no more than checkedAt.
	checkedAt   time.Duration
	kernelTimer *Cause
}

func (v *threadView) close() {
	for _, fd := range []int{v.stat, v.syscall, v.schedstat} {
		if fd != 0 {
			closeFile(fd)
		}
	}
}

// readView gives the start of a file, or nothing if it is hidden.
func (t *thread) readView(fd *int, name string, buffer []byte) []byte {
	if *fd == 0 {
		opened, err := syscall.Open(t.path(name), syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err != nil {
			return nil
		}
		if *fd = opened; opened > maxOpenViews {
			defer func() { closeFile(opened); *fd = 0 }()
		}
	}
	n, _, errno := syscall.RawSyscall6(syscall.SYS_PREAD64, uintptr(*fd), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0, 0)
	if errno != 0 {
		return nil
	}
	return buffer[:n]
}

// state is the letter that ps shows, or 0 if it is hidden.
func (t *thread) state() byte {
	var buffer [64]byte
	text := t.readView(&t.view.stat, "stat", buffer[:])
	// The name comes first, in parentheses, and may hold anything.
	for i := len(text) - 3; i >= 0; i-- {
		if text[i] == ')' {
			return text[i+2]
		}
	}
	return 0
}

// mayBeAsleep takes a stop for work to come, unless it is for job control. It takes waiting for a disk for work too.
func (t *thread) mayBeAsleep(state byte) bool {
	return state == 'S' || state == 'Z' || state == 0 || state == 't' && t.suspended
}

func (s *Supervisor) suspectSeemsAsleep() bool {
	return s.suspect == nil || s.suspect.mayBeAsleep(s.suspect.state())
}

// observation is what one look at the tree has found.
type observation struct {
	inputs, outputs uint64
	// blind means that something could not be seen into.
	blind bool
	// kernelTimer is set if something waits on one of the kernel's own timers.
	kernelTimer *Cause
}

// observeRest says whether every thread is asleep, with nothing on its way to wake one. The threads are seen one after
// another, but if none of them used the processor meanwhile, what was seen held all at once.
func (s *Supervisor) observeRest() (seen observation, atRest bool) {
	if s.page.reading.Load() || !s.suspectSeemsAsleep() {
		return seen, false
	}
	s.measureWork()
	inputsDone := s.page.inputsDone.Load()
	seen.inputs, seen.outputs = s.page.inputsBegun.Load(), s.page.outputs.Load()
	// Input goes first, since it can set an echo on its way. A write that waits for room must not hold up the timer after
	// which the program will read.
	if unread := proc.FlushTerminal(s.files.Terminal); inputsDone != seen.inputs && !unread {
		return seen, false
	}
	seen.blind = !s.flushInnerTerminals()
	if !s.flushInnerTCP(&seen) || proc.FlushTerminal(s.files.Master) || slices.ContainsFunc(s.files.Pipes, isFull) {
		return seen, false
	}
	for _, t := range s.threads {
		if !s.observeSleep(t, &seen) {
			s.suspect = t
			return seen, false
		}
	}
	if s.ringsAreBusy() || s.measureWork() || s.page.reading.Load() ||
		s.page.outputs.Load() != seen.outputs || s.page.inputsBegun.Load() != seen.inputs || s.takeEvent() {
		return seen, false
	}
	return seen, !seen.blind || realNow()-s.lastWorked >= quietWindow
}

func (s *Supervisor) observeSleep(t *thread, seen *observation) bool {
	state := t.state()
	if state == 'Z' {
		if g := t.process.goRuntime; g != nil {
			// To Go, a main thread that has left is in a call for good.
			g.noteSleep(t, proc.Call{Number: syscall.SYS_EXIT})
		}
		// A leader is a zombie for as long as its process has other threads. If none of those is known, either the
		// process's end or a new thread is about to be announced.
		return t.tid == t.process.pid && len(t.process.threads) > 1
	}
	if state != 'S' {
		seen.blind = seen.blind || state == 0
		return t.mayBeAsleep(state)
	}
	// A thread has that state while it is still on its way to sleep, or only tries whether it must. Only this file tells.
	var buffer callText
	text := t.readView(&t.view.syscall, "syscall", buffer[:])
	if hasPrefix(string(text), "running") {
		return false
	}
	seen.blind = seen.blind || len(text) == 0
	call, known := proc.ParseCall(text)
	if !known || t.process.foreign != nil {
		return true
	}
	if g := t.process.goRuntime; g != nil {
		g.noteSleep(t, call)
	}
	if t.view.checkedAt != t.process.spent {
		t.view.checkedAt, t.view.kernelTimer = t.process.spent, nil
		if kernelTimed := s.calls[uint64(call.Number)].kernelTimed; kernelTimed != nil {
			if kind := kernelTimed(s, t, int(int32(call.Args[0]))); kind != NoCause {
				t.view.kernelTimer = newCause(kind, t.process)
			}
		}
	}
	seen.kernelTimer = cmp.Or(seen.kernelTimer, t.view.kernelTimer)
	return true
}

// callText has room for a thread's file named syscall: a call's number, and eight more in hexadecimal.
type callText [176]byte

func (s *Supervisor) ringsAreBusy() bool {
	for _, p := range s.processes {
		if p.hasRing && slices.ContainsFunc(s.reader.Threads(p.pid), func(tid int) bool {
			if s.threadByID[tid] != nil {
				return false
			}
			state := s.reader.Stat(p.pid, tid).State
			return state == 'R' || state == 'D'
		}) {
			return true
		}
	}
	return false
}

func (s *Supervisor) noteInnerTerminal(t *thread) {
	s.uses.innerTerminals = true
	t.proceed()
}

// flushInnerTerminals is false if that is forbidden.
func (s *Supervisor) flushInnerTerminals() (flushed bool) {
	if !s.uses.innerTerminals {
		return true
	}
	var slaves, masters []openFile
	for file := range s.openFiles {
		if isTerminalMaster(file.name) {
			masters = append(masters, file)
		} else if isTerminalSlave(file.name) {
			slaves = append(slaves, file)
		}
	}
	return len(masters) == 0 || !slices.ContainsFunc(append(slaves, masters...), func(file openFile) bool {
		return file.holder.borrow(file.fd, func(fd int) { proc.FlushTerminal(fd) }) != 0
	})
}

func isFull(pipe int) bool {
	request := []pollRequest{{fd: int32(pipe), wanted: pollOut}}
	poll(request, 0, false)
	return request[0].events == 0
}
