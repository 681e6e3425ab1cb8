package daemon

import (
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// sizeLoans remembers what size each session had before a person's terminal gave it its own.
type sizeLoans struct {
	mutex sync.Mutex
	loans map[*attachment]sizeLoan
}

type sizeLoan struct{ before, given wire.Size }

func sizeOf(s *session.Session) wire.Size {
	snapshot := s.Screen()
	return wire.Size{Width: snapshot.Width, Height: snapshot.Height}
}

func setSize(s *session.Session, size wire.Size) {
	if s.AcceptsInput() == nil && sizeOf(s) != size {
		// This fails only once the program has ended.
		_ = s.Fit(size.Width, size.Height)
	}
}

// fit gives the session the size of a person who can type in it.
func (l *sizeLoans) fit(a *attachment, size wire.Size) {
	if a.readOnly {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.loans == nil {
		l.loans = map[*attachment]sizeLoan{}
	}
	before, _ := l.end(a)
	l.loans[a] = sizeLoan{before: before, given: size}
	setSize(a.session, size)
}

// giveBack restores the size, unless somebody else has set one since.
func (l *sizeLoans) giveBack(a *attachment) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if before, lent := l.end(a); lent {
		setSize(a.session, before)
	}
}

// end gives the size that the session would have without this person.
func (l *sizeLoans) end(a *attachment) (without wire.Size, lent bool) {
	loan, lent := l.loans[a]
	delete(l.loans, a)
	for other, later := range l.loans {
		if lent && other.session == a.session && later.before == loan.given {
			l.loans[other] = sizeLoan{before: loan.before, given: later.given}
		}
		lent = lent && (other.session != a.session || later.given != loan.given)
	}
	if now := sizeOf(a.session); !lent || now != loan.given {
		return now, false
	}
	return loan.before, true
}
