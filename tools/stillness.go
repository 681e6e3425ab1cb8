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

	screen  *screen.Snapshot
	picture *snapfile.Picture
	// problem is why the scope is not on the screen, if so.
	problem error
	// changedAt has the last change of each row, and since that of any.
	changedAt  map[int]time.Duration
	since, now time.Duration
}

// observe gives how much longer the screen has to stay as it is.
func (s *stillness) observe(seen session.Observation) time.Duration {
	if s.now = seen.At; seen.Screen != s.screen {
		earlier, earlierScreen := s.picture, s.screen
		s.screen = seen.Screen
		if s.picture, s.problem = snapfile.Capture(s.screen, s.scope, true); s.picture == nil || earlier == nil {
			s.since, s.changedAt = s.now, map[int]time.Duration{}
		} else {
			for _, row := range append(s.picture.RowsChangedSince(earlier), s.scrolledSince(earlierScreen)...) {
				s.since, s.changedAt[row] = s.now, s.now
			}
		}
	}
	return s.remaining()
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
