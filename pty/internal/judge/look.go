package judge

import (
	"slices"
	"time"
)

// Look is what was seen of a program's process tree at one moment. It is plain data, so that it can be recorded.
type Look struct {
	// At is the program's time since its launch. Real is the real time, which differs on a virtual clock.
	At   time.Duration `json:"at"`
	Real time.Duration `json:"real,omitempty"`
	// AtRest says that the program could do nothing more by itself: it had read its input, every thread was asleep, and
	// all its output had been delivered. Otherwise the look may list no threads.
	AtRest bool `json:"at_rest,omitempty"`
	// Unread says that input waits in the terminal.
	Unread bool `json:"unread,omitempty"`
	// ReplyDue is when the terminal sends a reply that it holds back, or 0.
	ReplyDue time.Duration `json:"reply_due,omitempty"`
	// Output counts the bytes that the program has written so far.
	Output      uint64       `json:"output"`
	Threads     []Thread     `json:"threads,omitempty"`
	Connections []Connection `json:"connections,omitempty"`
}

// State says whether a thread can run.
type State uint8

// The states. Waiting for a disk counts as Running.
const (
	Asleep State = iota
	Running
	Stopped
	Dead
)

// Waits is the set of things on which a thread sleeps.
type Waits uint16

// The things. OnTime is a plain sleep, and Unseen a thread that cannot be seen into.
const (
	OnTerminal Waits = 1 << iota
	OnSocket
	OnPipe
	OnChild
	OnLock
	OnSignal
	OnRoomToWrite
	OnTime
	Unseen

	OnFiles = OnTerminal | OnSocket | OnPipe | OnRoomToWrite
)

// Thread is one thread, or on macOS one process.
type Thread struct {
	PID int `json:"pid"`
	TID int `json:"tid"`
	// Runs changes whenever the thread is scheduled. It is 0 where that is not known.
	Runs  uint64 `json:"runs"`
	State State  `json:"state,omitempty"`
	Waits Waits  `json:"waits,omitempty"`
	// Timeout is 0 if there is none. It is the whole timeout, since the kernel does not show how much of it has passed,
	// unless CountsDown is set.
	Timeout    time.Duration `json:"timeout,omitempty"`
	CountsDown bool          `json:"counts_down,omitempty"`
	// Due is when it ends, which only a virtual clock tells. It is 0 otherwise.
	Due time.Duration `json:"due,omitempty"`
	// Background says that it is neither in the job that has the terminal, nor started by that.
	Background bool `json:"background,omitempty"`
}

// Connection is a socket on which some thread waits, and from which something may yet come.
type Connection struct {
	Inode uint64 `json:"inode"`
	// Counted is set for TCP, of which alone the kernel tells the rest.
	Counted    bool   `json:"counted,omitempty"`
	Connecting bool   `json:"connecting,omitempty"`
	Sent       uint64 `json:"sent,omitempty"`
	Received   uint64 `json:"received,omitempty"`
	// Unconfirmed says that the peer has not even acknowledged what was last sent.
	Unconfirmed   bool          `json:"unconfirmed,omitempty"`
	SinceSent     time.Duration `json:"since_sent,omitempty"`
	SinceReceived time.Duration `json:"since_received,omitempty"`
}

func (t Thread) waitsOn(what Waits) bool { return t.Waits&what != 0 }

func (l *Look) hasThread(is func(Thread) bool) bool { return slices.ContainsFunc(l.Threads, is) }

// WatchesTerminal says whether input would wake some thread.
func (l *Look) WatchesTerminal() bool {
	return l.hasThread(func(t Thread) bool { return t.waitsOn(OnTerminal) })
}
