package tuitest

import (
	"sync"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// group is what the terminals of one test share.
type group struct {
	sync.Mutex
	// holders counts the cleanups that have yet to run.
	holders   int
	terminals []*Terminal
	// scratch has the folders of Isolate, once they are needed.
	scratch string
	// usedSnapshots says that there may be some to write.
	usedSnapshots bool
}

// groups maps a testing.TB to its *group.
var groups sync.Map

// join must be followed by a cleanup that calls leave.
func join(t testing.TB) *group {
	stored, _ := groups.LoadOrStore(t, new(group))
	g := stored.(*group)
	g.Lock()
	defer g.Unlock()
	g.holders++
	return g
}

func (g *group) add(term *Terminal) {
	g.Lock()
	defer g.Unlock()
	g.terminals = append(g.terminals, term)
}

// leave concludes the test once its last terminal has ended, since until then it may yet fail.
func (g *group) leave(t testing.TB) {
	t.Helper()
	g.Lock()
	defer g.Unlock()
	if g.holders--; g.holders > 0 {
		return
	}
	groups.Delete(t)
	if g.scratch != "" {
		files.RemoveScratch(g.scratch)
	}
	for i := 0; g.usedSnapshots && i < len(g.terminals); i++ {
		g.terminals[i].concludeSnapshots()
	}
}

// Isolate runs the program in the test's Folders, with TZ=UTC, and without the variables that would lead it to your own
// settings. Dir and Env still apply.
func Isolate() Option { return func(l *launch) { l.Isolate = true } }

// Folders gives the working folder and the home of the programs that a test launches with Isolate. Both are empty at
// first, and are removed with the test.
func Folders(t testing.TB) (work, home string) {
	t.Helper()
	g := join(t)
	t.Cleanup(func() { g.leave(t) })
	g.Lock()
	defer g.Unlock()
	if g.scratch == "" {
		var err error
		if g.scratch, err = files.NewScratch(); err == nil {
			_, _, err = session.Isolate(g.scratch, nil)
		}
		if err != nil {
			t.Fatalf("Folders: %v", err)
		}
	}
	return session.IsolatedFolders(g.scratch)
}
