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
	maxPages      int
	width, height int
	truncated     bool
	// count includes the events that were dropped.
	count int
}

// NewEventLog starts a log for a terminal of the given size.
func NewEventLog(width, height int) *EventLog {
	return &EventLog{pages: []page{{width: width, height: height}}, maxPages: maxPages, width: width, height: height}
}

// Add records output or input.
func (l *EventLog) Add(at time.Duration, kind EventKind, data []byte) {
	for part := range slices.Chunk(data, pageSize/4) {
		l.add(at, kind, part)
	}
}

func (l *EventLog) add(at time.Duration, kind EventKind, data []byte) {
	p := l.pageWithRoom(maxEventHeader + len(data))
	p.data = append(p.data, byte(kind))
	p.data = binary.AppendUvarint(p.data, uint64(at))
	p.data = binary.AppendUvarint(p.data, uint64(len(data)))
	p.data = append(p.data, data...)
	l.count++
}

// AddHidden records that some of a password was typed.
func (l *EventLog) AddHidden(at time.Duration) { l.add(at, HiddenInput, nil) }

// Count is how many events have been added.
func (l *EventLog) Count() int { return l.count }

// HideInput erases the input among the events from one on, which counts from 0 as Count does.
func (l *EventLog) HideInput(from int) {
	wanted := l.count - from
	for i := len(l.pages) - 1; i >= 0 && wanted > 0; i-- {
		var encoded [][]byte
		for rest := l.pages[i].data; len(rest) > 0; {
			_, size := decodeEvent(rest)
			encoded, rest = append(encoded, rest[:size]), rest[size:]
		}
		for _, data := range encoded[max(len(encoded)-wanted, 0):] {
			if event, _ := decodeEvent(data); event.Kind == Input {
				data[0] = byte(HiddenInput)
				clear(event.Data)
			}
		}
		wanted -= len(encoded)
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
	if len(l.pages) == l.maxPages {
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
	if l.truncated {
		skipCutString(recording.Events)
	}
	recording.FirstEvent = l.count - len(recording.Events)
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
		event, size := decodeEvent(data)
		events, data = append(events, event), data[size:]
	}
	return events
}

// decodeEvent reads the first event in data, whose memory it shares.
func decodeEvent(data []byte) (event Event, size int) {
	at, atSize := binary.Uvarint(data[1:])
	length, lengthSize := binary.Uvarint(data[1+atSize:])
	start := 1 + atSize + lengthSize
	end := start + int(length)
	event = Event{At: time.Duration(at), Kind: EventKind(data[0])}
	switch event.Kind {
	case Output, Input:
		event.Data = data[start:end:end]
	case Resize:
		event.Width, event.Height = int(binary.BigEndian.Uint16(data[start:])), int(binary.BigEndian.Uint16(data[start+2:]))
	}
	return event, end
}
