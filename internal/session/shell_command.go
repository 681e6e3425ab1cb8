package session

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file cuts a command's output out of the stream.

// CommandState is how far a command has got.
type CommandState string

// The states.
const (
	Done    CommandState = "done"
	Asking  CommandState = "asking"
	Running CommandState = "running"
)

// CommandResult is a command at some moment.
type CommandResult struct {
	State CommandState
	// ExitCode is nil until it is done, and in a shell that does not tell it.
	ExitCode *int
	// MayBeAsking says that it counts as done only because a REPL waits for input, and at another prompt than before.
	MayBeAsking bool
	Output      Transcript
}

// command is the last one that RunCommand typed. It belongs to the session's lock.
type command struct {
	text  string
	shell *interpreter
	// marksItself says that a shell without our hook had marked its prompt, so that its marks are worth reading.
	marksItself bool
	// beingTyped is true until Enter is out.
	beingTyped bool
	// waiting has the lines yet to be typed, for a shell that takes no paste. earlier is the output of those before.
	waiting []string
	earlier Transcript
	entry   submission
	// final is set once it is done.
	final *CommandResult
}

// submission is what one Enter set off.
type submission struct {
	text string
	// entered is the stream's end just before the Enter. start and end are where marks put the output.
	entered, start, end *position
	status              *int
	// endedBy is the hooked shell that told of the end. It is an outer one if the command has ended its own.
	endedBy *interpreter
	// head has the first lines of an output that may outgrow the stream.
	head [][]byte
}

// takeLine moves on to the next line, if there is one and the latest is still that entered at last.
func (c *command) takeLine(last *position, stream *stream) (text string, taken bool) {
	if c.entry.entered != last || len(c.waiting) == 0 {
		return "", false
	}
	// A hooked shell that has sent no mark has only asked for the rest of the command.
	if c.shell.dialect == nil || c.entry.start != nil || c.entry.end != nil {
		c.earlier = c.output(stream, true)
	}
	c.entry, c.waiting, c.beingTyped = submission{text: c.waiting[0]}, c.waiting[1:], true
	return c.entry.text, true
}

func (c *command) noteMark(mark screen.ShellMark, sender *interpreter, stream *stream) {
	if c == nil || c.final != nil || c.entry.entered == nil || sender == nil && !c.marksItself {
		return
	}
	e := &c.entry
	switch mark.Kind {
	case screen.OutputStart:
		if e.start == nil {
			stream.closeAnyGap()
			e.start = new(stream.position())
		}
		// An old bash goes through its prompt between the lines of a paste.
		e.end, e.endedBy = nil, nil
	case screen.CommandEnd:
		// A hook tells of the end twice, and the first is the nearer. Of other marks, an early one may be an imitation.
		if e.end == nil || sender == nil {
			e.end = new(stream.position())
		}
		e.status, e.endedBy = mark.Status, sender
	case screen.PromptStart:
		if e.end == nil && sender == nil {
			e.end = new(stream.position())
		}
	}
}

// closeAnyGap keeps a line editor's last moves of the cursor from counting as output.
func (s *stream) closeAnyGap() {
	if s.gap.open {
		s.closeGap('\r')
	}
}

// keepHead copies the start of the output, long before the stream drops it.
func (c *command) keepHead(stream *stream) {
	const headBytes = 64 << 10
	if c == nil || c.final != nil || c.entry.entered == nil || c.entry.head != nil {
		return
	}
	if _, end := stream.bounds(); end > c.entry.entered.offset+2*headBytes {
		c.entry.head = c.entry.read(stream).Lines
	}
}

// read gives a submission's output so far, with any prompt that no mark has set apart.
func (e *submission) read(stream *stream) Transcript {
	if e.entered == nil {
		return Transcript{}
	}
	from, to := *e.entered, stream.position()
	if e.start != nil {
		from = *e.start
	}
	if e.end != nil {
		to = *e.end
	}
	text, lost := stream.text(from, to)
	output := Transcript{Lines: plainLines(text), Lost: lost, lastIsOpen: !bytes.HasSuffix(text, []byte{'\n'})}
	switch {
	case lost > 0:
		output.Head = e.head
		if e.start == nil {
			output.Lost--
		}
	case e.start == nil:
		output.Lines = withoutEcho(output.Lines, e.text)
	}
	return output
}

// withoutEcho drops the rest of the line on which Enter was pressed, and the command's later lines if the line
// editor has drawn them once more.
func withoutEcho(lines [][]byte, typed string) [][]byte {
	lines = lines[min(len(lines), 1):]
	for _, line := range strings.Split(typed, "\n")[1:] {
		if len(lines) == 0 || !bytes.HasSuffix(bytes.TrimSpace(lines[0]), []byte(strings.TrimSpace(line))) {
			break
		}
		lines = lines[1:]
	}
	return lines
}

// output is all that the command has written. atPrompt says that the stream ends in the shell's prompt.
func (c *command) output(stream *stream, atPrompt bool) Transcript {
	if c.final != nil {
		return c.final.Output
	}
	now := c.entry.read(stream)
	if last := len(now.Lines) - 1; atPrompt && c.entry.end == nil && now.lastIsOpen && last >= 0 {
		// Output without a newline has the prompt after it, which can be told apart if it is the same as before.
		rest, samePrompt := bytes.CutSuffix(now.Lines[last], []byte(c.shell.prompt))
		if now.Lines = now.Lines[:last]; samePrompt && c.shell.prompt != "" && len(bytes.TrimSpace(rest)) > 0 {
			now.Lines = append(now.Lines, rest)
		}
	}
	return c.earlier.followedBy(now)
}

func (o Transcript) followedBy(next Transcript) Transcript {
	if next.Lost == 0 {
		o.Lines = slices.Concat(o.Lines, next.Lines)
		return o
	}
	head := o.Head
	if o.Lost == 0 {
		head = slices.Concat(o.Lines, next.Head)
	}
	return Transcript{Head: head, Lost: o.Lost + len(o.Lines) + next.Lost, Lines: next.Lines}
}
