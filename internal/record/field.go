package record

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Field follows the text that a caller types, up to the key that ends it, to tell whether it is a password. It is not
// safe for concurrent use.
type Field struct{ typing typing }

// IsOpen says that it has text.
func (f *Field) IsOpen() bool { return f.typing.fieldEnd > 0 }

// IsEnded says that a key came in the same write as its text.
func (f *Field) IsEnded() bool { return f.typing.after != nil }

// Takes says whether input is more of the field, or would begin one.
func (f *Field) Takes(events []input.Event) bool {
	return len(events) > 0 && isEditing(events[0]) && f.typing.takes(events[0])
}

// Add notes input that it takes. The moment's screen is needed only if the field is not open yet.
func (f *Field) Add(now Moment, events []input.Event, atPasswordPrompt bool) {
	if f.IsOpen() {
		now.Screen = f.typing.before
	}
	for _, event := range events {
		f.typing.add(now, event, atPasswordPrompt)
	}
}

// IsUnanswered says that nothing has changed on the screen since the field began.
func (f *Field) IsUnanswered(now *screen.Snapshot) bool {
	return f.IsOpen() && f.typing.isUnanswered(now)
}

// IsMute says whether the field may be a password that a later call goes on with.
func (f *Field) IsMute(now *screen.Snapshot) bool { return f.typing.isMute(now) }

// Password judges the field. ignored says that the program has read all of it, has settled, and left it unanswered.
func (f *Field) Password(now *screen.Snapshot, ignored bool) (password Password, isPassword bool) {
	f.typing.answered, f.typing.unanswered = !ignored && !f.IsEnded(), 0
	if ignored {
		f.typing.unanswered = reactionTime
	}
	return f.typing.password(now)
}

// SplitBurst cuts what a person's terminal sent at once wherever a key follows text, as the Enter of a password manager
// does. A longer run of lines is a paste, which some programs know only by its coming at once, and is left whole.
func SplitBurst(data []byte, modes screen.Modes) (parts [][]byte) {
	// A name and a password.
	const maxFields = 2
	if len(data) > MaxFieldBytes {
		return [][]byte{data}
	}
	events, rest := input.Decode(data, modes)
	fields := 0
	for i, event := range events {
		begins := i == 0 || isEditing(event) != isEditing(events[i-1])
		if begins {
			parts = append(parts, nil)
		}
		if begins && isEditing(event) {
			fields++
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], event.Raw...)
	}
	if len(parts) < 2 || fields > maxFields || len(rest) > 0 {
		return [][]byte{data}
	}
	return parts
}

// EndsField says whether input begins with a key that is no part of a text.
func EndsField(data []byte, modes screen.Modes) bool {
	const longestKey = 32
	events, _ := input.Decode(data[:min(len(data), longestKey)], modes)
	return len(events) > 0 && events[0].Kind == input.Pressed && !isEditing(events[0])
}
