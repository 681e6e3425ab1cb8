package record

import (
	"encoding/binary"
	"slices"
	"time"
)

const (
	pageSize = 32 << 10
	// With the calls' share this makes the 8 MiB that a session may keep.
	maxPages = 6 << 20 / pageSize
	// A kind and two varints.
	maxEventHeader = 1 + 2*binary.MaxVarintLen64
)

// page holds encoded events. Unlike a slice of events it costs no allocation for each, and is dropped whole.
type page struct {
	data          []byte
	width, height int
}

// EventLog keeps the newest events. It is not safe for concurrent use.
type EventLog struct {
	pages         []page
	width, height int
	truncated     bool
}

// NewEventLog starts a log for a terminal of the given size.
func NewEventLog(width, height int) *EventLog {
	return &EventLog{pages: []page{{width: width, height: height}}, width: width, height: height}
}

// Add records output or input.
func (l *EventLog) Add(at time.Duration, kind EventKind, data []byte) {
	for part := range slices.Chunk(data, pageSize/4) {
		p := l.pageWithRoom(maxEventHeader + len(part))
		p.data = append(p.data, byte(kind))
		p.data = binary.AppendUvarint(p.data, uint64(at))
		p.data = binary.AppendUvarint(p.data, uint64(len(part)))
		p.data = append(p.data, part...)
	}
}

// AddResize records a change of size.
func (l *EventLog) AddResize(at time.Duration, width, height int) {
	size := binary.BigEndian.AppendUint16(nil, uint16(width))
	l.Add(at, Resize, binary.BigEndian.AppendUint16(size, uint16(height)))
	l.width, l.height = width, height
}

func (l *EventLog) pageWithRoom(size int) *page {
	if last := &l.pages[len(l.pages)-1]; len(last.data)+size <= pageSize {
		return last
	}
	next := page{width: l.width, height: l.height}
	if len(l.pages) == maxPages {
		next.data, l.truncated = l.pages[0].data[:0], true
		l.pages = slices.Delete(l.pages, 0, 1)
	} else {
		next.data = make([]byte, 0, pageSize)
	}
	l.pages = append(l.pages, next)
	return &l.pages[len(l.pages)-1]
}

// CopyTo fills in the events of a recording, and the size that they start at.
func (l *EventLog) CopyTo(recording *Recording) {
	recording.Width, recording.Height = l.pages[0].width, l.pages[0].height
	recording.EventsDropped = l.truncated
	for _, p := range l.pages {
		recording.Events = appendEvents(recording.Events, slices.Clone(p.data))
	}
}

// LastOutput returns at most limit bytes of the newest output, and whether there was more.
func (l *EventLog) LastOutput(limit int) (output []byte, truncated bool) {
	for _, p := range slices.Backward(l.pages) {
		var earlier []byte
		for _, event := range appendEvents(nil, p.data) {
			if event.Kind == Output {
				earlier = append(earlier, event.Data...)
			}
		}
		if output = append(earlier, output...); len(output) > limit {
			return output[len(output)-limit:], true
		}
	}
	return output, l.truncated
}

func appendEvents(events []Event, data []byte) []Event {
	for len(data) > 0 {
		at, atSize := binary.Uvarint(data[1:])
		length, lengthSize := binary.Uvarint(data[1+atSize:])
		start := 1 + atSize + lengthSize
		end := start + int(length)
		event := Event{At: time.Duration(at), Kind: EventKind(data[0]), Data: data[start:end:end]}
		if event.Kind == Resize {
			event.Width = int(binary.BigEndian.Uint16(event.Data))
			event.Height = int(binary.BigEndian.Uint16(event.Data[2:]))
			event.Data = nil
		}
		events, data = append(events, event), data[end:]
	}
	return events
}
