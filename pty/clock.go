package pty

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
)

// A program that looks for input only on a timer gets this much of its time to read it, before an advance begins.
const readingPatience = time.Second

// Work that moves the clock is looked at this often.
const workLookInterval = 2 * time.Millisecond

// clockControl is a backend whose program runs on a virtual clock.
type clockControl interface {
	now() time.Duration
	// heldUp has meaning only as a difference.
	heldUp() time.Duration
	// inputs counts the writes, resizes and signals that have begun.
	inputs() uint64
	setRealSpeed(on bool)
	setDate(date time.Time)
	slowness() clock.Cause
	hindrance() clock.Cause
	// delivered must follow each read that gave output.
	delivered(hasReply bool)

	// give replaces the last order, whose answer may still come.
	give(order clock.Order) (serial uint32)
	stand() (serial uint32)
	// onAnswer sets who is told that an order has been carried out. Until the next, rest tells what was found.
	onAnswer(func(serial uint32))
	rest() clock.Rest
	timers() []clock.Timer
	// keepAnswering makes sure of answers, until stop is called.
	keepAnswering() (stop func())
}

// unsupportedError is the reason why there can be no virtual clock.
type unsupportedError string

func (e unsupportedError) Error() string      { return string(e) }
func (unsupportedError) Is(target error) bool { return target == errors.ErrUnsupported }

// virtualClock lets several calls of Advance share one clock. It runs only while all of them wait, and only as far as
// the first wants.
type virtualClock struct {
	control clockControl

	mutex     sync.Mutex
	advancers []*advancer
	observers []*func()
	serial    uint32
	running   bool
}

// advancer is one call of Advance.
type advancer struct {
	order   clock.Order
	waiting bool
	rests   chan clock.Rest
}

func newVirtualClock(control clockControl) *virtualClock {
	c := &virtualClock{control: control}
	control.onAnswer(c.shareRest)
	return c
}

// noting wraps the receiver of output, so that the clock knows when that is done.
func (c *virtualClock) noting(deliver func([]byte) []byte) func([]byte) []byte {
	return func(output []byte) (reply []byte) {
		defer func() { c.control.delivered(len(reply) > 0) }()
		return deliver(output)
	}
}

func (c *virtualClock) join() *advancer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	a := &advancer{rests: make(chan clock.Rest, 1)}
	c.advancers = append(c.advancers, a)
	return a
}

func (c *virtualClock) leave(a *advancer) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.advancers = slices.DeleteFunc(c.advancers, func(other *advancer) bool { return other == a })
	c.steer()
}

func (c *virtualClock) request(a *advancer, order clock.Order) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	a.order, a.waiting = order, true
	c.steer()
}

func (c *virtualClock) changeObservers(change func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	change()
	c.steer()
}

func (c *virtualClock) tellObservers() {
	c.mutex.Lock()
	observers := slices.Clone(c.observers)
	c.mutex.Unlock()
	for _, look := range observers {
		(*look)()
	}
}

func (c *virtualClock) steer() {
	order := clock.Order{Until: clock.Never, OutputsSeen: math.MaxUint64, Watching: len(c.observers) > 0}
	allWaiting := len(c.advancers) > 0
	for _, a := range c.advancers {
		order.Until, order.OutputsSeen = min(order.Until, a.order.Until), min(order.OutputsSeen, a.order.OutputsSeen)
		order.Watching, allWaiting = order.Watching || a.order.Watching, allWaiting && a.waiting
	}
	if allWaiting {
		c.serial = c.control.give(order)
	} else if c.running {
		c.serial = c.control.stand()
	}
	c.running = allWaiting
}

func (c *virtualClock) shareRest(serial uint32) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if serial != c.serial {
		return
	}
	rest := c.control.rest()
	for _, a := range c.advancers {
		if a.waiting {
			a.waiting = false
			a.rests <- rest
		}
	}
}

func (p *Process) onVirtualClock() bool { return p.clock != nil }

// Elapsed is the program's time since its start. It never blocks. Called from Config.Output on a virtual clock, it is
// the time at which that output was written, in whole milliseconds.
func (p *Process) Elapsed() time.Duration {
	if p.onVirtualClock() {
		return p.clock.control.now()
	}
	return time.Since(p.started)
}

// Allow waits until the program has had length of real time, and is false if ctx ends first. While a virtual clock is
// advanced, time in which the program waits for a processor or a disk counts only a tenth.
func (p *Process) Allow(ctx context.Context, length time.Duration) bool {
	heldUp := func() time.Duration { return 0 }
	if p.onVirtualClock() {
		heldUp = p.clock.control.heldUp
	}
	begun, before := time.Now(), heldUp()
	for left := length; left > 0; left = length - time.Since(begun) + max(heldUp()-before, 0) {
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// SetRealSpeed makes a virtual clock run as the real one does, also between calls of Advance.
func (p *Process) SetRealSpeed(on bool) {
	if p.onVirtualClock() {
		p.clock.control.setRealSpeed(on)
	}
}

// SetDate changes the date on a virtual clock, forwards or back. No timer fires for it, and Elapsed stays as it is.
func (p *Process) SetDate(date time.Time) error {
	if !p.onVirtualClock() {
		return errors.New("the date can be set only on a virtual clock")
	}
	if err := CheckDate(date); err != nil {
		return err
	}
	p.clock.control.setDate(date)
	return nil
}

// CheckDate refuses a date that a virtual clock cannot show. It keeps 64 bits of nanoseconds, and needs room to run.
func CheckDate(date time.Time) error {
	if date.Unix() < 0 || date.UTC().Year() > 2200 {
		return errors.New("a virtual clock's date must be between the years 1970 and 2200")
	}
	return nil
}

// Observe has look called whenever an Advance would call its stop, and before that, until leave. That includes those that
// are under way. It is also called often while the clock moves without a rest. On the real clock it does nothing.
func (p *Process) Observe(look func()) (leave func()) {
	c := p.clock
	if c == nil {
		return func() {}
	}
	c.changeObservers(func() { c.observers = append(c.observers, &look) })
	return func() {
		c.changeObservers(func() {
			c.observers = slices.DeleteFunc(c.observers, func(other *func()) bool { return other == &look })
		})
	}
}

// Advance waits for the program to come to rest, and then runs its virtual clock for length, from timer to timer, as fast
// as the program can go. It ends at a rest, with all output delivered. On the real clock it waits for length.
//
// If stop is not nil, it is called at the first rest and at each later one that follows output, while the clock stands.
// If it returns true, so does Advance, at once.
//
// The result is false if ctx ends first, or if the program has left input unread. A program that has exited is settled.
// Concurrent calls share the clock, and each ends when its own time has passed.
func (p *Process) Advance(ctx context.Context, length time.Duration, stop func() bool) (settled bool) {
	if !p.onVirtualClock() {
		return p.outwait(ctx, length, stop)
	}
	defer p.clock.control.keepAnswering()()
	a := p.clock.join()
	defer p.clock.leave(a)
	ticker := time.NewTicker(workLookInterval)
	defer ticker.Stop()

	var course course
	// seen counts the bytes of output up to the last rest.
	var seen uint64
	for order := (clock.Order{Watching: stop != nil}); ; {
		p.clock.request(a, order)
		rest, rested := p.awaitRest(ctx, a, ticker.C, seen)
		if !rested {
			_, exited := p.Exit()
			if exited {
				<-p.ended
			}
			return exited
		}
		seen = p.reader.total.Load()
		unread, holds := p.confirm(rest)
		if order.Until = 0; !holds {
			continue
		}
		if !course.begun || rest.Outputs != order.OutputsSeen {
			if p.clock.tellObservers(); stop != nil && stop() {
				return true
			}
		}
		if order.Until, order.OutputsSeen = course.next(rest, length, unread), rest.Outputs; order.Until <= rest.At {
			p.watching(func(w *watch) { w.observer.clockRestedAt = time.Now() })
			return !unread
		}
		order.Until = min(order.Until, p.nextReply())
	}
}

// awaitRest is false if the program or ctx ends first. While anybody watches, output holds the clock until a rest has been
// reported. So if the clock moves on after output, work is moving it, and the observers cannot wait for a rest.
func (p *Process) awaitRest(ctx context.Context, a *advancer, ticks <-chan time.Time, seen uint64) (clock.Rest, bool) {
	for outputAt := clock.Never; ; {
		select {
		case rest := <-a.rests:
			return rest, true
		case <-p.exited:
			return clock.Rest{}, false
		case <-ctx.Done():
			return clock.Rest{}, false
		case <-ticks:
		}
		if p.Elapsed() > outputAt {
			p.clock.tellObservers()
		} else if p.reader.total.Load() != seen {
			outputAt = min(outputAt, p.Elapsed())
		}
	}
}

// confirm delivers the output from before a rest, and says whether the rest still holds: a reply, or a key, ends it.
func (p *Process) confirm(rest clock.Rest) (unreadInput, holds bool) {
	p.drain()
	p.releaseReplies(rest.At)
	_, repliesSent := p.replyState()
	unreadInput = p.backend.hasUnreadInput()
	// Replies can wait for room for as long as the program does not read.
	return unreadInput, (repliesSent || unreadInput) && p.clock.control.inputs() == rest.Inputs
}

// course is where one advance is headed.
type course struct {
	begun, awaitingRead bool
	start, goal         time.Duration
}

// next gives the time to run to. The length counts from when the program has read the input that came before.
func (c *course) next(rest clock.Rest, length time.Duration, unreadInput bool) time.Duration {
	if !c.begun {
		*c = course{begun: true, awaitingRead: true, start: rest.At, goal: clock.Goal(rest.At, length)}
	}
	if c.awaitingRead && unreadInput && rest.NextTimer <= c.start+readingPatience {
		// At real speed the timer may be due already.
		return max(rest.NextTimer, rest.At+1)
	}
	if c.awaitingRead && !unreadInput {
		c.goal = clock.Goal(rest.At, length)
	}
	c.awaitingRead = false
	return c.goal
}

// outwait is Advance on the real clock.
func (p *Process) outwait(ctx context.Context, length time.Duration, stop func() bool) bool {
	const lookAgain = 5 * time.Millisecond
	var goal time.Time
	for outputSeen := uint64(0); p.Settle(ctx); {
		first, output := goal.IsZero(), p.reader.total.Load()
		if first {
			goal = time.Now().Add(length)
		}
		if _, exited := p.Exit(); exited || stop != nil && (first || output != outputSeen) && stop() || time.Until(goal) <= 0 {
			return true
		}
		outputSeen = output
		select {
		case <-time.After(min(time.Until(goal), lookAgain)):
		case <-ctx.Done():
			return false
		}
	}
	return false
}
