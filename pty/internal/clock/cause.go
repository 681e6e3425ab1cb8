package clock

import "sync/atomic"

// CauseKind says how a process bears on the clock.
type CauseKind uint32

// The kinds.
const (
	NoCause CauseKind = iota

	// For these the clock does not skip.
	OutsidePeer
	TerminalTimeout
	SocketTimeout
	RingWait
	HeldBackTCP
	KernelTimerfd
	ReadsRealClock
	EndlessWork

	// These are what a process has tried, and cannot do on the clock.
	LostRights
	TriedToTrace
)

// SocketAddress is a struct sockaddr, as long as the longest that matters. It is zero if it is not known.
type SocketAddress [110]byte

// Cause is a process's part in what the clock does.
type Cause struct {
	Kind CauseKind
	// Program is the name of the process, filled up with zeros.
	Program [16]byte
	Peer    SocketAddress
}

// sharedCause is a Cause that one process writes while another reads.
type sharedCause struct {
	// version is odd during a write.
	version atomic.Uint32
	cause   Cause
}

// publish takes nil for no cause.
func (s *sharedCause) publish(cause *Cause) {
	if cause == nil {
		cause = &Cause{}
	}
	if s.cause != *cause {
		s.version.Add(1)
		s.cause = *cause
		s.version.Add(1)
	}
}

func (s *sharedCause) load() (cause Cause) {
	// The writer may have died in a write.
	for range 1000 {
		version := s.version.Load()
		if cause = s.cause; version%2 == 0 && s.version.Load() == version {
			break
		}
	}
	return cause
}
