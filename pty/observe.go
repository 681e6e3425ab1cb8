package pty

import (
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// inspector asks the operating system about a program's process tree. It is not safe for concurrent use.
type inspector interface {
	// list makes one pass over the tree. Unless whole is set it gives up at the first thread that can run.
	list(whole bool) pass
	// readWaits fills in what the threads wait for. It may wake one whose input was still on its way.
	readWaits(threads []judge.Thread) ([]judge.Thread, []judge.Connection)
	// describe tells the rest about a process, for a person.
	describe(pid int) (command string, used time.Duration)
}

// pass is a list of the tree, parents first. Its threads are seen one after another, so it need not hold all at once.
type pass struct {
	members []member
	// threads have their state, but not yet what they wait for. Those of the companions stand apart.
	threads, companions []judge.Thread
	// busy says that one of threads can run, or that the program has just died and its exit is not yet reported.
	busy bool
	// used is the processor time of threads.
	used time.Duration
}

// member is a process of the tree.
type member struct {
	pid, parent int
	name        string
	// hasTerminal says that it is in the foreground job.
	hasTerminal bool
}

// blindThread stands for a tree whose timers cannot be seen.
var blindThread = judge.Thread{Waits: judge.Unseen}

// blindInspector goes by nothing but silence. It still names the processes, if sighted can.
type blindInspector struct{ sighted inspector }

func (in blindInspector) list(whole bool) pass {
	if in.sighted == nil || !whole {
		return pass{}
	}
	return pass{members: in.sighted.list(true).members}
}

func (blindInspector) readWaits([]judge.Thread) ([]judge.Thread, []judge.Connection) {
	return []judge.Thread{blindThread}, nil
}

func (in blindInspector) describe(pid int) (string, time.Duration) { return in.sighted.describe(pid) }

// observer takes the looks that the judge goes by.
type observer struct {
	process   *Process
	inspector inspector
	// startingCompanions says that the companions are what is waited for, so that their timers count.
	startingCompanions bool
	// members is from the last pass that found them all.
	members []member
	// ticked lists the threads that woke from timers during the last try, if nothing else moved.
	ticked []int
	// clockRestedAt is when a virtual clock last found the tree at rest, if no input has followed.
	clockRestedAt time.Time
}

// hasTakenInput says that nothing is on its way to the program.
func (p *Process) hasTakenInput() bool {
	_, sent := p.replyState()
	return sent && !p.backend.hasUnreadInput()
}

// isAsleep says that the program has taken all input, that every thread sleeps, and that its output has been delivered.
func (o *observer) isAsleep() bool {
	if !o.process.hasTakenInput() {
		return false
	}
	found := o.inspector.list(false)
	// A program that has just emptied a full queue falls asleep before the kernel refills it.
	return !found.busy && !anyRuns(found.companions) && o.process.hasTakenInput() && o.process.drain()
}

func anyRuns(threads []judge.Thread) bool {
	return slices.ContainsFunc(threads, func(t judge.Thread) bool { return t.State == judge.Running })
}

// glance lists the tree once, whatever it is doing.
func (o *observer) glance() judge.Look {
	found := o.inspector.list(true)
	o.members = found.members
	look := o.lookAt(found)
	look.AtRest = !found.busy
	o.process.drain()
	look.Output = o.process.reader.total.Load()
	return look
}

// lookSteadily fails unless the program's threads sleep through two passes. If none was scheduled in between, what was
// seen in between held all at once. The look is a rest if nothing is left for them to do either.
func (o *observer) lookSteadily() (look judge.Look, steady bool) {
	p, tickedBefore := o.process, o.ticked
	o.ticked = nil
	// The clock's own look has then done the work of the second pass.
	isKnownRest := time.Since(o.clockRestedAt) < freshRest
	replies, sent := p.replyState()
	// Asking makes the kernel deliver the input, which wakes its reader.
	unread := p.backend.hasUnreadInput()
	first := o.inspector.list(false)
	if first.busy || !p.drain() {
		return look, false
	}
	// A program that has just emptied a full queue falls asleep before the kernel refills it.
	unread = unread || p.backend.hasUnreadInput()
	look = o.lookAt(first)
	// A thread that lost the processor on its way to sleep passes for asleep, until it is asked what it waits for.
	if anyRuns(look.Threads) {
		return look, false
	}
	// Counted after the second pass, it could hold an answer of which the rest of the look knows nothing.
	look.Output = p.reader.total.Load()
	second := first
	if !isKnownRest {
		second = o.inspector.list(false)
	}
	repliesAfter, _ := p.replyState()
	if _, exited := p.Exit(); exited || second.busy || repliesAfter != replies || !sent && !unread {
		return look, false
	}
	if !slices.Equal(first.threads, second.threads) {
		// Among hundreds of threads, one always wakes between two passes. Work that is handed on shows twice running:
		// as a busy thread, as one without a timer, or as the same one again.
		o.ticked = onlyTicked(look.Threads, first.threads, second.threads)
		again := slices.ContainsFunc(o.ticked, func(tid int) bool { return slices.Contains(tickedBefore, tid) })
		if o.ticked == nil || tickedBefore == nil || again {
			return look, false
		}
	}
	if first.members != nil {
		o.members = first.members
	}
	p.contact.note(look, len(first.companions) > 0)
	companionsRest := !anyRuns(first.companions) && slices.Equal(first.companions, second.companions)
	look.Unread, look.AtRest = unread, !unread && companionsRest
	return look, true
}

func (o *observer) lookAt(found pass) judge.Look {
	threads := slices.Clone(found.threads)
	if o.startingCompanions {
		threads = append(threads, found.companions...)
	}
	var look judge.Look
	look.Threads, look.Connections = o.readWaits(threads)
	look.At, look.Real = o.process.Elapsed(), time.Since(o.process.started)
	if due := o.process.nextReply(); due != clock.Never {
		look.ReplyDue = due
	}
	return look
}

func (o *observer) readWaits(threads []judge.Thread) ([]judge.Thread, []judge.Connection) {
	threads, connections := o.inspector.readWaits(threads)
	o.process.addVirtualTimers(threads)
	for i, t := range threads {
		if t.Waits == judge.OnTime && t.Timeout == 0 {
			threads[i].Waits = judge.OnSignal
		}
	}
	return threads, connections
}

// onlyTicked lists the threads that ran between two passes, provided that they are few and each was sleeping on a
// timer.
func onlyTicked(withWaits, first, second []judge.Thread) (tids []int) {
	const leastThreadsForEach = 4
	if len(first) != len(second) {
		return nil
	}
	for i, was := range first {
		if now := second[i]; now != was {
			if now.TID != was.TID || withWaits[i].Timeout == 0 {
				return nil
			}
			tids = append(tids, was.TID)
		}
	}
	if len(tids)*leastThreadsForEach > len(first) {
		return nil
	}
	return tids
}
