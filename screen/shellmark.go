package screen

import (
	"strconv"
	"strings"
)

// ShellMark is OSC 133, by which a shell tells where its prompts, commands and their output are. It draws nothing.
type ShellMark struct {
	Kind ShellMarkKind
	// Status is the exit status that CommandEnd gives, or nil.
	Status *int
	// ID is the option aid, by which a shell tells its marks from those of others.
	ID string
}

// ShellMarkKind is the letter of a mark. It is 0 for no mark.
type ShellMarkKind byte

// The kinds, in the order in which a shell sends them.
const (
	PromptStart ShellMarkKind = 'A'
	PromptEnd   ShellMarkKind = 'B'
	OutputStart ShellMarkKind = 'C'
	CommandEnd  ShellMarkKind = 'D'
)

func (t *terminal) readShellMark(argument []byte) {
	const longest = 256
	// Some shells add the whole command line, after all that matters here.
	parts := strings.Split(string(argument[:min(len(argument), longest)]), ";")
	if len(parts[0]) != 1 || parts[0] < "A" || parts[0] > "D" {
		return
	}
	mark := ShellMark{Kind: ShellMarkKind(parts[0][0])}
	for i, part := range parts[1:] {
		if id, isID := strings.CutPrefix(part, "aid="); isID {
			mark.ID = id
		} else if status, err := strconv.Atoi(part); err == nil && i == 0 && mark.Kind == CommandEnd {
			mark.Status = &status
		}
	}
	t.shellMark = mark
}

func (t *terminal) TakeShellMark() ShellMark {
	mark := t.shellMark
	t.shellMark = ShellMark{}
	return mark
}
