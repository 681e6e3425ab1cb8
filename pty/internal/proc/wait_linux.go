package proc

import (
	"slices"
	"strconv"
	"syscall"
	"time"
	"unsafe"
)

const (
	sysIOUringEnter = 426
	sysEpollPwait2  = 441

	// A server with thousands of connections must not make every key slow. Terminals and timers are opened early.
	maxFilesWatched = 128

	eventIn = 1 // POLLIN and EPOLLIN
)

// WaitKind is what a sleeping thread waits for, besides its timeout.
type WaitKind uint8

// The kinds. Unseen is a thread that cannot be seen into, and OnTime one that only sleeps. Awake is one whose
// state says that it sleeps, while it is still on its way there, or only tries whether it must.
const (
	Unseen WaitKind = iota
	OnTime
	OnFiles
	OnLock
	OnChild
	OnSignal
	OnOther
	Awake
)

// Wait is what a sleeping thread waits for.
type Wait struct {
	Kind WaitKind
	// Timeout is the whole timeout, since the kernel does not show how much of it has passed, unless CountsDown is set.
	Timeout    time.Duration
	CountsDown bool
	Files      []WatchedFile
	// InRead says that the thread is in a read of its one file, whose own settings may limit the wait.
	InRead bool
}

// WatchedFile is an open file on which a thread waits.
type WatchedFile struct {
	FD int
	// ForInput is false if the thread waits only for room to write.
	ForInput bool
}

// Wait tells what a sleeping thread waits for.
func (r *Reader) Wait(pid, tid int) Wait {
	text := r.Task(pid, tid, "syscall")
	if string(text) == "running\n" {
		return Wait{Kind: Awake, Timeout: Forever}
	}
	call, known := ParseCall(text)
	if !known || !ShowsOurCalls() {
		return Wait{Timeout: Forever}
	}
	w := waitReader{Reader: r, Call: call, pid: pid, tid: tid, wait: Wait{Kind: OnOther, Timeout: Forever}}
	if w.readCall(); w.failed {
		return Wait{Timeout: Forever}
	}
	return w.wait
}

// waitReader fills in a Wait from a call's arguments, and from what they point to.
type waitReader struct {
	*Reader
	Call
	pid, tid int
	wait     Wait
	failed   bool
}

func (w *waitReader) readCall() {
	switch w.Number {
	case syscall.SYS_READ, syscall.SYS_READV:
		w.wait.InRead = true
		w.watch(w.intArg(0), true)
	case syscall.SYS_RECVFROM, syscall.SYS_RECVMSG, syscall.SYS_RECVMMSG, syscall.SYS_ACCEPT, syscall.SYS_ACCEPT4:
		w.watch(w.intArg(0), true)
	case syscall.SYS_WRITE, syscall.SYS_WRITEV, syscall.SYS_SENDTO, syscall.SYS_SENDMSG, syscall.SYS_CONNECT:
		w.watch(w.intArg(0), false)
	case sysPoll:
		w.readMilliseconds(2)
		w.readPollArray()
	case syscall.SYS_PPOLL:
		w.readLength(2, time.Nanosecond)
		w.readPollArray()
	case sysSelect:
		w.readLength(4, time.Microsecond)
		w.readSelectSets()
	case syscall.SYS_PSELECT6:
		w.readLength(4, time.Nanosecond)
		w.readSelectSets()
	case sysEpollWait, syscall.SYS_EPOLL_PWAIT:
		w.readMilliseconds(3)
		w.wait.Kind, w.wait.Files = OnFiles, w.EpollFiles(w.pid, w.tid, w.intArg(0))
	case sysEpollPwait2:
		w.readLength(3, time.Nanosecond)
		w.wait.Kind, w.wait.Files = OnFiles, w.EpollFiles(w.pid, w.tid, w.intArg(0))
	case syscall.SYS_NANOSLEEP:
		w.wait.Kind = OnTime
		w.readLength(0, time.Nanosecond)
	case syscall.SYS_CLOCK_NANOSLEEP:
		w.readClockNanosleep()
	case sysPause:
		w.wait.Kind = OnTime
	case syscall.SYS_RT_SIGSUSPEND:
		w.wait.Kind = OnSignal
	case syscall.SYS_RT_SIGTIMEDWAIT:
		w.wait.Kind = OnSignal
		w.readLength(2, time.Nanosecond)
	case syscall.SYS_FUTEX:
		w.readFutex()
	case syscall.SYS_FLOCK, syscall.SYS_FCNTL, syscall.SYS_SEMOP:
		w.wait.Kind = OnLock
	case syscall.SYS_WAIT4, syscall.SYS_WAITID:
		w.wait.Kind = OnChild
	case syscall.SYS_RESTART_SYSCALL, sysIOUringEnter:
		// Only the kernel knows which interrupted sleep goes on, and what a ring holds.
		w.failed = true
	}
}

func (w *waitReader) watch(fd int, forInput bool) {
	if w.wait.Kind = OnFiles; len(w.wait.Files) < maxFilesWatched {
		w.wait.Files = append(w.wait.Files, WatchedFile{fd, forInput})
	}
}

// readPollArray takes a poll of no files for a sleep.
func (w *waitReader) readPollArray() {
	requests := make([]pollRequest, min(uint32(w.Args[1]), maxFilesWatched))
	w.wait.Kind, w.failed = OnTime, w.failed || !readMemory(w.tid, w.Args[0], requests)
	for _, request := range requests {
		if request.fd >= 0 {
			w.watch(int(request.fd), request.wanted&eventIn != 0)
		}
	}
}

func (w *waitReader) readSelectSets() {
	// Programs pass their limit on open files with sets of this size.
	const usualSetSize, wordBits, readSet, writeSet = 1024, 64, 1, 2
	count := min(max(w.intArg(0), 0), usualSetSize)
	w.wait.Kind = OnTime
	for _, arg := range [...]int{readSet, writeSet} {
		if w.Args[arg] == 0 {
			continue
		}
		set := make([]uint64, (count+wordBits-1)/wordBits)
		w.failed = w.failed || !readMemory(w.tid, w.Args[arg], set)
		for fd := range count {
			if set[fd/wordBits]&(1<<(fd%wordBits)) != 0 {
				w.watch(fd, arg == readSet)
			}
		}
	}
}

// EpollFiles lists the files of an epoll set, which has a line such as "tfd: 5 events: 19 ..." for each.
func (r *Reader) EpollFiles(pid, tid, epoll int) (files []WatchedFile) {
	text := r.File(taskPath(pid, tid, "fdinfo/"+strconv.Itoa(epoll)))
	for fd := -1; len(text) > 0; {
		var word []byte
		switch word, text = nextWord(text); string(word) {
		case "tfd:":
			word, text = nextWord(text)
			fd, _ = strconv.Atoi(string(word))
		case "events:":
			word, text = nextWord(text)
			events, _ := strconv.ParseUint(string(word), 16, 32)
			files = append(files, WatchedFile{fd, events&eventIn != 0})
		}
	}
	slices.SortFunc(files, func(a, b WatchedFile) int { return a.FD - b.FD })
	return files[:min(len(files), maxFilesWatched)]
}

func (w *waitReader) readClockNanosleep() {
	const absoluteTime = 1
	if w.wait.Kind = OnTime; w.Args[1]&absoluteTime != 0 {
		w.readDeadline(2, w.intArg(0))
	} else {
		w.readLength(2, time.Nanosecond)
	}
}

func (w *waitReader) readFutex() {
	const (
		commandMask, wait, waitBitset, onRealtime = 0x7f, 0, 9, 0x100
		clockRealtime, clockMonotonic             = 0, 1
	)
	w.wait.Kind = OnLock
	switch command := w.Args[1] & commandMask; {
	case command == wait:
		w.readLength(3, time.Nanosecond)
	case command == waitBitset && w.Args[1]&onRealtime != 0:
		w.readDeadline(3, clockRealtime)
	case command == waitBitset:
		w.readDeadline(3, clockMonotonic)
	}
}

func (w *waitReader) readMilliseconds(arg int) {
	if w.intArg(arg) >= 0 {
		w.wait.Timeout = time.Duration(w.intArg(arg)) * time.Millisecond
	}
}

// readLength reads a timespec or a timeval.
func (w *waitReader) readLength(arg int, fraction time.Duration) {
	if w.Args[arg] == 0 {
		return
	}
	var value [2]int64
	w.failed = w.failed || !readMemory(w.tid, w.Args[arg], value[:])
	if value[0] < int64(Forever/time.Second) {
		w.wait.Timeout = time.Duration(value[0])*time.Second + time.Duration(value[1])*fraction
	}
}

func (w *waitReader) readDeadline(arg, clock int) {
	if w.readLength(arg, time.Nanosecond); w.wait.Timeout == Forever {
		return
	}
	var now syscall.Timespec
	_, _, errno := syscall.Syscall(syscall.SYS_CLOCK_GETTIME, uintptr(clock), uintptr(unsafe.Pointer(&now)), 0)
	w.wait.Timeout, w.wait.CountsDown = w.wait.Timeout-time.Duration(now.Nano()), true
	w.failed = w.failed || errno != 0
}
