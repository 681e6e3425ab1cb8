package client

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"
)

// A Source says where an entry of the journal came from.
type Source string

// The sources. Stray is a line on a server's stdout that is not a message; Note is the inspector's own.
const (
	Sent     Source = "sent"
	Received Source = "received"
	Stderr   Source = "stderr"
	Stray    Source = "stdout"
	Note     Source = "note"
)

// An Entry is one message or one line of the log.
type Entry struct {
	// Seq grows with each entry of a journal.
	Seq    int
	Time   time.Time
	Source Source
	// Method is that of the message or, for a response, of its request. ID is empty for a notification.
	Method, ID string
	Response   bool
	Message    json.RawMessage
	// Text is the line, or a notification's summary.
	Text string
	// Level is that of a log notification, or "warning" for a note that the person should see.
	Level string
	// Trouble marks a line of the log that may say why an answer does not come.
	Trouble bool
}

// A Shelf is one part of the journal. Each has its own limit, so that a flood on one leaves the others intact.
type Shelf int

// The shelves.
const (
	Messages      Shelf = iota // everything on the wire but the server's notifications
	Notifications              // the server's notifications
	Log                        // stderr, stray output and notes
	shelfCount
)

const (
	maxShelfEntries = 5000
	maxShelfBytes   = 32 << 20
)

type shelf struct {
	entries []*Entry
	bytes   int
	total   int
}

// A Journal keeps the latest traffic of a connection. It is safe for concurrent use.
type Journal struct {
	mu      sync.Mutex
	shelves [shelfCount]shelf
	seq     int
	attempt int // the Seq at which the latest attempt to connect began
	watch   func(*Entry)
}

// NewJournal returns a journal that calls watch with each new entry, before the connection acts on it.
func NewJournal(watch func(*Entry)) *Journal { return &Journal{watch: watch} }

// Entries returns what a shelf still holds, oldest first, and how many it was ever given.
func (j *Journal) Entries(which Shelf) (entries []*Entry, total int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.shelves[which].entries), j.shelves[which].total
}

// Merged returns what the shelves still hold, in order, and how many entries they have dropped.
func (j *Journal) Merged(shelves ...Shelf) (entries []*Entry, dropped int) {
	for _, which := range shelves {
		kept, total := j.Entries(which)
		entries, dropped = append(entries, kept...), dropped+total-len(kept)
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return a.Seq - b.Seq })
	return entries, dropped
}

// Lines returns the last lines that came from a source of the log, in the latest attempt to connect.
func (j *Journal) Lines(source Source, limit int) []string {
	entries, _ := j.Entries(Log)
	j.mu.Lock()
	since := j.attempt
	j.mu.Unlock()
	var lines []string
	for _, entry := range entries {
		if entry.Source == source && entry.Seq > since {
			lines = append(lines, entry.Text)
		}
	}
	return lines[max(0, len(lines)-limit):]
}

func (j *Journal) restart(reason string) {
	j.note("%s", reason)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.attempt = j.seq
}

func (j *Journal) note(format string, args ...any) {
	j.add(Log, &Entry{Source: Note, Text: fmt.Sprintf(format, args...)})
}

func (j *Journal) warn(format string, args ...any) {
	j.add(Log, &Entry{Source: Note, Text: fmt.Sprintf(format, args...), Level: "warning"})
}

// IsWarning reports whether the entry is a note of the inspector's that the person should see.
func (e *Entry) IsWarning() bool { return e.Source == Note && e.Level != "" }

func (j *Journal) add(which Shelf, entry *Entry) {
	j.mu.Lock()
	j.seq++
	entry.Seq, entry.Time = j.seq, time.Now()
	s := &j.shelves[which]
	s.entries = append(s.entries, entry)
	s.bytes += len(entry.Message) + len(entry.Text)
	s.total++
	for len(s.entries) > maxShelfEntries || (s.bytes > maxShelfBytes && len(s.entries) > 1) {
		s.bytes -= len(s.entries[0].Message) + len(s.entries[0].Text)
		s.entries[0] = nil
		s.entries = s.entries[1:]
	}
	j.mu.Unlock()
	if j.watch != nil {
		j.watch(entry)
	}
}
