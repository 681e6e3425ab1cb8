package pty

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

const (
	// A program that works for this long without a pause is computing. Less may be a tick, caught by chance.
	computingWork = 10 * time.Millisecond
	// On a busy machine it gets this long to do that work.
	computingPatience = 250 * time.Millisecond
	// A rest that is this recent answers for the present.
	freshRest = time.Millisecond
)

// ActivityKind is what a program is doing.
type ActivityKind = judge.Activity

// The kinds. The first that applies is given.
const (
	// Exited and Stopped say that it has ended, or is suspended.
	Exited  = judge.Exited
	Stopped = judge.Suspended
	// Computing says that it can run, or has yet to read input that it is watching for.
	Computing = judge.Computing
	// Network says that it awaits the answer to what it has sent since the last input, or waits on a socket and not on
	// the terminal.
	Network = judge.Network
	// Timer says that a timer is pending which the last input set off, or that it sleeps and does not watch the
	// terminal.
	Timer = judge.Timer
	// Input says that it is asleep, and watches the terminal.
	Input = judge.Input
	// Blocked says that it is asleep on something else: a lock, a pipe, a child.
	Blocked = judge.Blocked
	// Unknown says that it cannot be seen into.
	Unknown = judge.Unknown
)

// Activity is what a program and its descendants are doing.
type Activity struct {
	Kind ActivityKind
	// Since is the program's time at which that was first seen. It is never before the last input.
	Since time.Duration
	// Foreground names the process that has the terminal. It is "" where that is not known, and after the exit.
	Foreground    string
	ForegroundPID int
	// WatchesTerminal says that input would wake it, as it would one that reads with a timeout.
	WatchesTerminal bool
	// TimerPending says that the last input set off a timer that is still running.
	TimerPending bool
	// Detail says in words what the foreground waits for, where the kind alone would not explain a hang.
	Detail string
}

// Activity asks the kernel. That takes a moment if the program is at work, to tell computing from a tick.
func (p *Process) Activity(ctx context.Context) (now Activity) {
	ctx, cancel := context.WithTimeout(ctx, computingPatience)
	defer cancel()
	var work workMeter
	steady := false
	p.poll(ctx, func(w *watch) bool {
		steady = p.restIsFresh(w) || w.look() && w.judge.Activity() != Computing
		return steady || work.isEnough(w.observer)
	})
	if _, exited := p.Exit(); exited {
		return Activity{Kind: Exited, Since: p.Elapsed()}
	}
	p.watching(func(w *watch) {
		look := w.judge.Latest()
		if now.Kind = w.judge.Activity(); !steady {
			look, now.Kind = w.observer.glance(), Computing
		}
		if p.isSuspended(look) {
			now.Kind = Stopped
		}
		foreground := foregroundOf(w.observer.members, look.Threads)
		now.Foreground, now.ForegroundPID, now.WatchesTerminal = foreground.name, foreground.pid, look.WatchesTerminal()
		now.TimerPending, now.Detail = steady && w.judge.HasPendingTimer(), w.detailOf(now, look.Threads)
		now.Since = p.Elapsed()
		if before := w.doing; before.Kind == "" {
			now.Since = w.judge.RestedAt()
		} else if before.Kind == now.Kind && (before.ForegroundPID == now.ForegroundPID || now.Kind == Computing) {
			now.Since = before.Since
		}
		w.doing = now
	})
	return now
}

func (w *watch) detailOf(activity Activity, threads []judge.Thread) string {
	main := slices.IndexFunc(threads, func(t judge.Thread) bool { return t.TID == activity.ForegroundPID })
	switch {
	case main < 0:
	case activity.Kind == Blocked:
		return "it waits for " + describeThread(threads[main])
	case activity.Kind == Input && w.judge.IsStuck(activity.ForegroundPID):
		return "but its main thread has left its event loop, and waits for " + describeThread(threads[main])
	}
	return ""
}

// restIsFresh saves a call that has just settled from looking again.
func (p *Process) restIsFresh(w *watch) bool {
	look := w.judge.Latest()
	clockHasMoved := p.onVirtualClock() && look.At != p.Elapsed()
	return time.Since(w.restedAt) < freshRest && !clockHasMoved && look.Output == p.reader.total.Load()
}

// isSuspended asks only where a thread may be stopped, since that takes a while for one that is traced.
func (p *Process) isSuspended(look judge.Look) bool {
	mayBeStopped := slices.ContainsFunc(look.Threads, func(t judge.Thread) bool {
		return t.State == judge.Stopped && (!t.Background || t.PID == p.PID()) || t == blindThread
	})
	return mayBeStopped && p.backend.isStopped(p.PID())
}

// workMeter follows the processor time of a program that has not been found asleep.
type workMeter struct {
	// last is what the program had used at the last pass, and work what it has used since the first.
	last, work time.Duration
	passes     int
	nextPass   time.Time
}

func (m *workMeter) isEnough(o *observer) bool {
	const interval = 2 * time.Millisecond
	if now := time.Now(); m.nextPass.IsZero() {
		// Most often the very next look finds it asleep.
		m.nextPass = now.Add(interval)
	} else if now.After(m.nextPass) {
		used := o.inspector.list(true).used
		if m.passes++; m.passes > 1 {
			// A process that has ended takes its time with it, and was work too.
			m.work += min((used - m.last).Abs(), interval*2)
		}
		m.last, m.nextPass = used, now.Add(interval)
	}
	return m.work >= computingWork
}

// foregroundOf picks, from the job that has the terminal, the process that a person would name: the last that watches
// the terminal, or else one that runs, or else the first that does more than wait for a child.
func foregroundOf(members []member, threads []judge.Thread) member {
	job := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !m.hasTerminal })
	has := func(m member, is func(judge.Thread) bool) bool {
		return slices.ContainsFunc(threads, func(t judge.Thread) bool { return t.PID == m.pid && is(t) })
	}
	for _, is := range []func(judge.Thread) bool{
		func(t judge.Thread) bool { return t.Waits&judge.OnTerminal != 0 },
		func(t judge.Thread) bool { return t.State == judge.Running },
	} {
		for _, m := range slices.Backward(job) {
			if has(m, is) {
				return m
			}
		}
	}
	for _, m := range job {
		isParent := slices.ContainsFunc(job, func(child member) bool { return child.parent == m.pid })
		// Some shells wait for a child by way of its signal.
		if !isParent || !has(m, func(t judge.Thread) bool { return t.Waits&(judge.OnChild|judge.OnSignal) != 0 }) {
			return m
		}
	}
	if len(members) > 0 {
		return members[0]
	}
	return member{}
}
