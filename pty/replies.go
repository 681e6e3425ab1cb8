package pty

import (
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
)

// lateReplies holds the terminal's replies back for Config.ReplyDelay of the program's time.
type lateReplies struct {
	delay time.Duration

	mutex sync.Mutex
	// held is in the order of the queries, and so of the times due.
	held  []lateReply
	bytes int
	// watched says that a goroutine is in releaseInRealTime.
	watched bool
}

type lateReply struct {
	due  time.Duration
	data []byte
}

// reply sends the terminal's answer to some output, now or when it is due. It never waits.
func (p *Process) reply(data []byte) {
	late := &p.late
	if late.delay == 0 || len(data) == 0 {
		p.queueReply(data)
		return
	}
	late.mutex.Lock()
	defer late.mutex.Unlock()
	if late.bytes+len(data) > maxQueuedReplies {
		return
	}
	late.held = append(late.held, lateReply{clock.Goal(p.Elapsed(), late.delay), data})
	late.bytes += len(data)
	if !late.watched {
		late.watched = true
		go p.releaseInRealTime()
	}
}

// nextReply is when the first reply that is held back falls due, or clock.Never.
func (p *Process) nextReply() time.Duration {
	p.late.mutex.Lock()
	defer p.late.mutex.Unlock()
	if len(p.late.held) == 0 {
		return clock.Never
	}
	return p.late.held[0].due
}

// releaseReplies sends those that are due at that time of the program's.
func (p *Process) releaseReplies(now time.Duration) {
	late := &p.late
	late.mutex.Lock()
	defer late.mutex.Unlock()
	for len(late.held) > 0 && late.held[0].due <= now {
		p.queueReply(late.held[0].data)
		late.bytes -= len(late.held[0].data)
		late.held = late.held[1:]
	}
}

// releaseInRealTime serves a clock that runs by itself, until no reply is left.
func (p *Process) releaseInRealTime() {
	// A virtual clock that skips stops at each reply, and Advance sends it once the timers of that moment have fired.
	// Staying a little behind leaves those replies to it, so that the order is the same in every run.
	var lag time.Duration
	if p.onVirtualClock() {
		lag = 10 * time.Millisecond
	}
	for p.keepWatchingReplies() {
		select {
		case <-time.After(p.nextReplyIn() + lag):
			p.releaseReplies(p.Elapsed() - lag)
		case <-p.exited:
			return
		}
	}
}

func (p *Process) keepWatchingReplies() bool {
	p.late.mutex.Lock()
	defer p.late.mutex.Unlock()
	p.late.watched = len(p.late.held) > 0
	return p.late.watched
}

func (p *Process) nextReplyIn() time.Duration {
	return min(p.nextReply()-p.Elapsed(), p.late.delay)
}
