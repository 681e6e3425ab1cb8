package session

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file follows the shells in a session: which processes they are, and whether each is at its prompt.

// shells is what RunCommand knows. It belongs to the session's lock, and stays idle until the first command.
type shells struct {
	// turn is held while a command is typed.
	turn chan struct{}
	// hooked has the shells that send our marks, by the ID in those.
	hooked map[string]*interpreter
	// backstage takes all output in place of the session's screen, while a hook is installed.
	backstage screen.Emulator
	// lastMark is the kind of the latest mark that was not ours.
	lastMark screen.ShellMarkKind
	// typed says that there has been input since RunCommand's own, so that the command line may not be empty.
	typed bool
	// interrupted says that the last input that ended a line was Ctrl+C, which brings any shell to its prompt.
	interrupted bool
	command     *command
}

// interpreter is a process that reads commands: a shell, or a REPL.
type interpreter struct {
	pid        int
	name, args string
	// dialect is nil unless the shell can be hooked. id is then that of its marks.
	dialect *dialect
	id      string
	// busy says that a line was entered since a hooked shell last told of a prompt.
	busy bool
	// continues says that its last mark was that of the prompt for the rest of a command.
	continues bool
	// prompt is the text before the cursor when a command was last typed.
	prompt string
}

// otherShells have no hook, but like those that do, they run other programs.
var otherShells = strings.Fields("sh dash ash ksh mksh oksh yash csh tcsh nu elvish xonsh pwsh")

// isInteractiveShell judges a command line. A shell that runs a script is a program like any other.
func isInteractiveShell(commandLine string) bool {
	words := strings.Fields(commandLine)
	if len(words) == 0 {
		return false
	}
	if name := shellName(words[0]); dialects[name] == nil && !slices.Contains(otherShells, name) {
		return false
	}
	for i := 1; i < len(words); i++ {
		word := words[i]
		isLong := strings.HasPrefix(word, "--")
		switch {
		case word == "-C" && shellName(words[0]) == "fish", strings.HasPrefix(word, "--init-command"):
			// The words of that command cannot be told from what follows it.
			return true
		case word[0] != '-' && word[0] != '+', word == "--command", !isLong && strings.Contains(word, "c"):
			return false
		case word == "--rcfile", word == "--init-file", !isLong && strings.ContainsAny(word[len(word)-1:], "oO"):
			i++
		}
	}
	return true
}

// shellName takes the program of a command line. That of a login shell starts with a dash.
func shellName(program string) string { return path.Base(strings.TrimPrefix(program, "-")) }

// isEditingLine says whether the terminal is as a shell's line editor sets it, and not as a plain read does.
func isEditingLine(discipline pty.Discipline) bool { return !discipline.Canonical && !discipline.Echo }

// promptOn gives the text before the cursor.
func promptOn(snapshot *screen.Snapshot) string {
	return match.Between(snapshot.Rows[snapshot.Cursor.Row], 0, snapshot.Cursor.Col)
}

// isBackAtPrompt is for a shell that is editing a line, but has sent no mark since the last. Its hook is gone, or
// it has rejected the line unrun, unless this is a question or the rest of a command.
func (sh *shells) isBackAtPrompt(target *interpreter, snapshot *screen.Snapshot) bool {
	looksTheSame := strings.TrimSpace(target.prompt) != "" && promptOn(snapshot) == target.prompt
	return sh.interrupted || looksTheSame && !target.continues
}

func (sh *shells) showsMarkedPrompt() bool {
	return sh.lastMark == screen.PromptStart || sh.lastMark == screen.PromptEnd
}

// noteInput takes all that is typed.
func (sh *shells) noteInput(data []byte) {
	const ctrlC, kittyCtrlC = "\x03", "\x1b[99;5u"
	sh.typed = true
	enter := bytes.LastIndexAny(data, "\r\n")
	interrupt := max(bytes.LastIndex(data, []byte(ctrlC)), bytes.LastIndex(data, []byte(kittyCtrlC)))
	if enter >= 0 || interrupt >= 0 {
		sh.interrupted = interrupt > enter
	}
	// As in a terminal, Ctrl+C also throws away the lines that were yet to be read.
	if interrupt >= 0 && sh.command != nil && !sh.command.beingTyped {
		sh.command.waiting = nil
	}
	for _, hooked := range sh.hooked {
		hooked.busy = hooked.busy || enter >= 0
	}
}

// showWithMarks is show for a session that has run a command. It stops wherever a mark may end, to place it
// in the stream.
func (s *Session) showWithMarks(output []byte) {
	for len(output) > 0 {
		length := untilStringEnd(output)
		s.show(output[:length])
		s.noteMark(s.emulator.TakeShellMark())
		output = output[length:]
	}
	s.shells.command.keepHead(&s.stream)
}

// untilStringEnd counts the bytes up to and including the first that can end an OSC string.
func untilStringEnd(output []byte) int {
	if i := bytes.IndexAny(output, "\a\\"); i >= 0 {
		return i + 1
	}
	return len(output)
}

// feedBackstage keeps output from the screen, the stream and the recording. The shell still gets its answers.
func (s *Session) feedBackstage(output []byte) (replies []byte) {
	for len(output) > 0 {
		length := untilStringEnd(output)
		s.shells.backstage.Feed(output[:length])
		mark := s.shells.backstage.TakeShellMark()
		if sender := s.shells.hooked[mark.ID]; sender != nil && mark.Kind == screen.CommandEnd {
			sender.busy, sender.continues = false, false
		}
		output = output[length:]
	}
	s.notify()
	return s.shells.backstage.TakeReplies()
}

func (s *Session) noteMark(mark screen.ShellMark) {
	if mark.Kind == 0 {
		return
	}
	// Only a mark with the secret ID of a hook is sure to come from the shell. Any program can print the others.
	sender := s.shells.hooked[mark.ID]
	if sender == nil {
		s.shells.lastMark = mark.Kind
	} else {
		sender.busy, sender.continues = mark.Kind != screen.CommandEnd, mark.Kind == screen.PromptStart
	}
	s.shells.command.noteMark(mark, sender, &s.stream)
}
