package pty

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// Member is a process of a program's tree.
type Member struct {
	PID, Parent int
	Command     string
	// Used is its processor time.
	Used time.Duration
	// Waits says in words what its threads wait for, starting with the main one.
	Waits string
}

// Members lists the program, its descendants and its companions, parents first.
func (p *Process) Members() (members []Member) {
	select {
	case <-p.treeGone:
		// The keeper's number may be a stranger's by now.
		return nil
	default:
	}
	p.watching(func(w *watch) {
		found := w.observer.inspector.list(true)
		threads, _ := w.observer.readWaits(slices.Concat(found.threads, found.companions))
		for _, m := range found.members {
			command, used := w.observer.inspector.describe(m.pid)
			own := slices.DeleteFunc(slices.Clone(threads), func(t judge.Thread) bool { return t.PID != m.pid })
			members = append(members, Member{m.pid, m.parent, cmp.Or(command, m.name), used, describeThreads(own)})
		}
	})
	return members
}

// describeThreads names threads that wait alike once, with their number.
func describeThreads(threads []judge.Thread) string {
	const maxKinds = 8
	var kinds []string
	counts := map[string]int{}
	for _, t := range threads {
		if t.State == judge.Dead {
			continue
		}
		kind := describeThread(t)
		if t.TID == t.PID && len(threads) > 1 {
			kind = "main thread: " + kind
		}
		if counts[kind]++; counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	for i, kind := range kinds {
		if counts[kind] > 1 {
			kinds[i] = fmt.Sprintf("%s (%d threads)", kind, counts[kind])
		}
	}
	if len(kinds) > maxKinds {
		kinds = append(kinds[:maxKinds], "and more")
	}
	return cmp.Or(strings.Join(kinds, "; "), describeThread(blindThread))
}

var waitWords = []struct {
	waits judge.Waits
	words string
}{
	{judge.OnTerminal, "the terminal"}, {judge.OnSocket, "a socket"}, {judge.OnPipe, "a pipe"},
	{judge.OnChild, "a child"}, {judge.OnLock, "a lock"}, {judge.OnSignal, "a signal"},
	{judge.OnRoomToWrite, "room to write"},
}

func describeThread(t judge.Thread) string {
	switch {
	case t.State == judge.Running:
		return "nothing: it is computing"
	case t.State == judge.Stopped:
		return "SIGCONT: it is stopped"
	case t.Waits&judge.Unseen != 0:
		return "something that cannot be seen"
	}
	var things []string
	for _, known := range waitWords {
		if t.Waits&known.waits != 0 {
			things = append(things, known.words)
		}
	}
	if t.Timeout != 0 {
		things = append(things, "a timer of "+max(t.Timeout, time.Millisecond).Round(time.Millisecond).String())
	}
	return cmp.Or(strings.Join(things, " or "), "an event")
}
