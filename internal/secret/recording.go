package secret

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi/parser"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// HideInRecording changes a recording, which must be the caller's own copy.
func (s *Set) HideInRecording(recording *record.Recording) {
	// Their number is the length of a password.
	recording.Events = slices.DeleteFunc(recording.Events, func(e record.Event) bool { return e.Kind == record.HiddenInput })
	if len(s.all()) == 0 {
		return
	}
	recording.SessionID, recording.Command = s.Hide(recording.SessionID), s.Hide(recording.Command)
	// Calls that share a screen go on sharing it, so that a trace draws it once.
	hidden := map[*screen.Snapshot]*screen.Snapshot{}
	for i := range recording.Calls {
		call := &recording.Calls[i]
		if hidden[call.Screen] == nil {
			hidden[call.Screen] = s.HideOnScreen(call.Screen)
		}
		call.Arguments, call.Result = changeTexts(call.Arguments, s.Hide), changeTexts(call.Result, s.Hide)
		call.Screen, call.Comparison = hidden[call.Screen], s.HideInComparison(call.Comparison)
		call.Logs = s.hideInLogs(call.Logs)
	}
	s.hideInEvents(recording.Events, record.Output)
	s.hideInEvents(recording.Events, record.Input)
}

func (s *Set) hideInLogs(logs []record.Log) (hidden []record.Log) {
	for _, log := range logs {
		log.Source, log.Lines = s.Hide(log.Source), strings.Split(s.Hide(strings.Join(log.Lines, "\n")), "\n")
		hidden = append(hidden, log)
	}
	return hidden
}

// HideInComparison is HideOnScreen for both its screens.
func (s *Set) HideInComparison(c *record.Comparison) *record.Comparison {
	if c == nil {
		return nil
	}
	return &record.Comparison{Expected: s.HideOnScreen(c.Expected), Actual: s.HideOnScreen(c.Actual), Differing: c.Differing}
}

// hideInEvents treats the events of a kind as one stream, since a secret can be cut anywhere.
func (s *Set) hideInEvents(events []record.Event, kind record.EventKind) {
	var stream []byte
	for _, event := range events {
		if event.Kind == kind {
			stream = append(stream, event.Data...)
		}
	}
	s.hideInStream(stream)
	for _, event := range events {
		if event.Kind == kind {
			stream = stream[copy(event.Data, stream):]
		}
	}
}

// hideInStream puts stars over secrets: those in the printed text, where styles and moves of the cursor may come
// between the characters, and those inside sequences, such as a title.
func (s *Set) hideInStream(stream []byte) {
	printed := printedIn(stream)
	var text []byte
	for i, b := range stream {
		if printed[i] {
			text = append(text, b)
		}
	}
	inStream, inText := s.cover(string(stream)), s.cover(string(text))
	for i := range stream {
		if inStream != nil && inStream[i] || printed[i] && inText != nil && inText[0] {
			stream[i] = '*'
		}
		if printed[i] && inText != nil {
			inText = inText[1:]
		}
	}
}

// printedIn marks the bytes that are neither controls nor part of a sequence.
func printedIn(stream []byte) []bool {
	printed := make([]bool, len(stream))
	state := parser.GroundState
	for i, b := range stream {
		// The table would take the bytes of UTF-8 for 8-bit controls.
		if b >= 0x80 {
			printed[i] = state == parser.GroundState
			continue
		}
		var action parser.Action
		state, action = parser.Table.Transition(state, b)
		printed[i] = action == parser.PrintAction
	}
	return printed
}
