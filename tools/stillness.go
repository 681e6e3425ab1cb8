package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// stillness measures how long a part of the screen has looked the same. Drawing the same again is no change.
type stillness struct {
	scope  match.Scope
	length time.Duration

	// ignoresStyles looks only at the text. ignoresBlink takes a cursor that the program draws, and that has come and
	// gone, for no change.
	ignoresStyles, ignoresBlink bool

	phase
	// earlier is how the screen looked before its last change.
	earlier phase
	// problem is why the scope is not on the screen, if so.
	problem error
	// changedAt has the last change of each row.
	changedAt map[int]time.Duration
	now       time.Duration
}

// phase is a look that the screen has had since some time.
type phase struct {
	screen  *screen.Snapshot
	picture *snapfile.Picture
	since   time.Duration
}

// observe gives how much longer the screen has to stay as it is.
func (s *stillness) observe(seen session.Observation) time.Duration {
	if s.now = seen.At; seen.Screen == s.screen {
		return s.remaining()
	}
	before := s.phase
	s.screen = seen.Screen
	s.picture, s.problem = snapfile.Capture(s.screen, s.scope, !s.ignoresStyles)
	if s.picture == nil || before.picture == nil {
		s.since, s.changedAt, s.earlier = s.now, map[int]time.Duration{}, phase{}
		return s.remaining()
	}
	changed := append(s.picture.RowsChangedSince(before.picture), s.scrolledSince(before.screen)...)
	switch {
	case len(changed) == 0:
	case s.blinks(before) && s.earlier.picture != nil && len(s.picture.RowsChangedSince(s.earlier.picture)) == 0:
		s.since, before.since = s.earlier.since, s.earlier.since
		s.earlier = before
	default:
		s.since, s.earlier = s.now, before
		for _, row := range changed {
			s.changedAt[row] = s.now
		}
	}
	return s.remaining()
}

func (s *stillness) blinks(other phase) bool {
	return s.ignoresBlink && other.picture != nil && s.picture.IsBlinkOf(other.picture)
}

// phases gives the screen, and then how it looks between two blinks of a cursor.
func (s *stillness) phases() []*screen.Snapshot {
	if s.blinks(s.earlier) {
		return []*screen.Snapshot{s.screen, s.earlier.screen}
	}
	return []*screen.Snapshot{s.screen}
}

func (s *stillness) remaining() time.Duration { return max(s.length-(s.now-s.since), 0) }

// scrolledSince finds a flood of equal lines, which looks the same but is scrolling.
func (s *stillness) scrolledSince(earlier *screen.Snapshot) (rows []int) {
	if s.screen.HistoryEnd == earlier.HistoryEnd {
		return nil
	}
	for y := range min(s.screen.Height, earlier.Height) {
		if s.picture.Shows(y) && s.screen.Rows[y].ID() != earlier.Rows[y].ID() {
			rows = append(rows, y)
		}
	}
	return rows
}

// explain names the rows that kept the screen from being still.
func (s *stillness) explain() (string, fault.Remedy) {
	if s.problem != nil {
		return s.problem.Error(), nil
	}
	cause := fmt.Sprintf("the screen was unchanged for only %.2f s", (s.now - s.since).Seconds())
	rows := slices.DeleteFunc(slices.Sorted(maps.Keys(s.changedAt)), func(row int) bool { return s.now-s.changedAt[row] >= s.length || row >= s.screen.Height })
	if len(rows) == 0 {
		return cause, fault.Remedy{session.RaiseTimeout()}
	}
	text := strings.Join(strings.Fields(s.screen.Rows[rows[0]].Text()), " ")
	return fmt.Sprintf("%s; %s kept changing (row %d is now %q)", cause, render.DescribeRows(rows), rows[0], fault.Brief(text)),
		fault.Remedy{fault.Try("leave out what moves with %s or %s", fault.Argument("mask"), fault.Argument("hide"))}
}
