package session

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// A search that falls this far behind is handed the text, before the session's limits take it away.
	rescueRows  = 4096
	rescueBytes = streamLimit / 2
	// What is handed over is bounded too.
	maxRescuedRows  = 200_000
	maxRescuedBytes = 16 << 20
	// A match that spans lines, or one long line, can reach this far back.
	maxCarriedRows = 10_000
)

// Query is what a Search looks for, and where.
type Query struct {
	Pattern *match.Pattern
	Mode    Mode
	// NewOnly ignores what was there before the last input, and the terminal's own echo since.
	NewOnly bool
	// AfterMatch ignores all up to the match that PassMatch was last given. It is only for the stream.
	AfterMatch bool
}

// Match is found text. A group that took no part in the match is empty.
type Match struct {
	Text   string
	Groups []string
	// place is set for a match in the stream.
	place streamRange
}

// Search follows one view for a pattern, and looks at each part of a flood once. Only one goroutine may use it.
type Search struct {
	Query
	session *Session

	// These belong to the session's lock: the position that has been collected up to, and the text not yet searched.
	next       uint64
	newRows    []screen.Line
	newSize    int
	newText    []byte
	newEchoes  []echo
	renumbered bool
	dropped    bool

	// rows or streamText is being searched, and starts with what the last look carried over.
	rows       []screen.Line
	streamText []byte
	// oldBytes is the length of the old character before the new text, while streamText starts with it.
	oldBytes int
	// streamEnd is the offset in the stream at which streamText ends.
	streamEnd uint64
	text      match.Text
	// old and echoed are what NewOnly ignores, in the buffer and in the stream.
	old    match.Old
	echoed streamRanges
	// final is a match in text that can no longer change.
	final *Match
}

// NewSearch starts a search from the last input. The caller must Close it.
func (s *Session) NewSearch(query Query) *Search {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	search := &Search{Query: query, session: s}
	if query.NewOnly {
		search.old, search.newEchoes = match.OldOn(s.lastInput.screen), slices.Clone(s.echoes.shown)
	}
	if query.Mode == Buffer {
		search.next = s.lastInput.screen.HistoryEnd
	} else {
		if query.NewOnly {
			search.next = s.lastInput.stream
		}
		if query.AfterMatch {
			search.next = max(search.next, s.matchedTo)
		}
		if before := s.stream.charBefore(search.next); before != '\n' {
			search.streamText = utf8.AppendRune(nil, before)
			search.oldBytes = len(search.streamText)
		}
	}
	s.searches = append(s.searches, search)
	return search
}

// Close stops the search from being fed.
func (q *Search) Close() {
	s := q.session
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.searches = slices.DeleteFunc(s.searches, func(other *Search) bool { return other == q })
}

// rescueIfBehind runs under the session's lock, with no frame open.
func (q *Search) rescueIfBehind() {
	if q.Mode == Stream {
		if _, end := q.session.stream.bounds(); end > q.next+rescueBytes && len(q.newText) < maxRescuedBytes {
			q.collect(0)
		}
		return
	}
	if _, end := q.session.emulator.HistoryRange(); end > q.next+rescueRows && len(q.newRows) < maxRescuedRows && q.newSize < maxRescuedBytes {
		before := len(q.newRows)
		q.collect(end)
		for _, row := range q.newRows[before:] {
			q.newSize += len(row.Text())
		}
	}
}

// collect copies what is new, under the session's lock.
func (q *Search) collect(historyEnd uint64) {
	var dropped bool
	if q.Mode == Stream {
		q.newText, q.next, dropped = q.session.stream.appendFrom(q.newText, q.next)
	} else if historyEnd > q.next {
		first, _ := q.session.emulator.HistoryRange()
		q.newRows = q.session.emulator.AppendHistory(q.newRows, q.next, historyEnd)
		dropped, q.next = q.next < first, historyEnd
	}
	q.dropped = q.dropped || dropped
}

// restartAt follows a resize, which renumbers history. It runs under the session's lock.
func (q *Search) restartAt(resized *screen.Snapshot) {
	if q.Mode == Buffer {
		q.next, q.renumbered = resized.HistoryEnd, true
	}
}

// take moves what is new to where match reads it, under the session's lock.
func (q *Search) take(snapshot *screen.Snapshot) {
	q.collect(snapshot.HistoryEnd)
	if q.renumbered {
		q.old, q.renumbered = match.OldOn(q.session.lastInput.screen), false
	}
	for _, echo := range q.newEchoes {
		q.old.AddEcho(echo.cells)
		q.echoed.add(echo.stream)
	}
	q.newEchoes, q.streamEnd = nil, q.next
	if q.final == nil {
		q.rows, q.streamText = append(q.rows, q.newRows...), append(q.streamText, q.newText...)
	}
	clear(q.newRows)
	q.newRows, q.newText, q.newSize = q.newRows[:0], q.newText[:0], 0
}

// match searches what take left, outside the lock.
func (q *Search) match(snapshot *screen.Snapshot) *Match {
	if q.final != nil {
		return q.final
	}
	if q.Mode == Stream {
		first := q.streamEnd - uint64(len(q.streamText))
		place := func(start, end int) streamRange { return streamRange{first + uint64(start), first + uint64(end)} }
		indexes := q.Pattern.Find(q.streamText, q.oldBytes, func(start, end int) bool { return !q.echoed.hold(place(start, end)) })
		if q.final = newMatch(q.streamText, indexes); q.final != nil {
			q.final.place = place(indexes[0], indexes[1])
		}
		q.carryText()
		return q.final
	}
	q.text.Build(q.rows, snapshot)
	indexes := q.Pattern.Find(q.text.Bytes, 0, func(start, end int) bool {
		return !q.NewOnly || !q.old.Holds(&q.text, start, end)
	})
	match := newMatch(q.text.Bytes, indexes)
	if match != nil && indexes[1] < q.text.HistoryBytes() {
		q.final = match
	}
	q.carryRows()
	return match
}

func (q *Search) carryText() {
	from := max(len(q.streamText)-streamLimit, 0)
	if !q.Pattern.SpansLines() {
		from = max(from, bytes.LastIndexByte(q.streamText, '\n')+1)
	} else if from > 0 {
		// Starting at a line keeps ^ true.
		from += bytes.IndexByte(q.streamText[from:], '\n') + 1
	}
	q.streamText, q.oldBytes = slices.Delete(q.streamText, 0, from), max(q.oldBytes-from, 0)
}

func (q *Search) carryRows() {
	oldest := max(len(q.rows)-maxCarriedRows, 0)
	from := len(q.rows)
	for from > oldest && (q.Pattern.SpansLines() || q.rows[from-1].Wrapped()) {
		from--
	}
	q.rows = slices.Delete(q.rows, 0, from)
}

func newMatch(text []byte, indexes []int) *Match {
	if indexes == nil {
		return nil
	}
	// Groups share the match's memory: there can be thousands, each as long as it.
	start := indexes[0]
	whole, parts := string(text[start:indexes[1]]), make([]string, 0, len(indexes)/2)
	for bounds := range slices.Chunk(indexes, 2) {
		parts = append(parts, whole[max(bounds[0]-start, 0):max(bounds[1]-start, 0)])
	}
	return &Match{Text: parts[0], Groups: parts[1:]}
}
