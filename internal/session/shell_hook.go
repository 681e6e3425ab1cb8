package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// A hook makes a shell send OSC 133 where a command's output starts and where it ends, with the exit status. It is
// typed into the running shell, so no file of the user's is involved, and it comes after all that their rc files set up.

// dialect is how one kind of shell is hooked.
type dialect struct {
	// hook is typed as one line, with ID for that of the marks. It keeps the last exit status, and can be run twice.
	hook string
	// ways gives the keys that run a hook and leave nothing in the history. They are tried in turn.
	ways func(hook string, modes screen.Modes) []string
	// clearKeys empty the command line.
	clearKeys string
	// tabKeys type a tab outside a paste. They are empty if the shell may lose a tab however it comes.
	tabKeys string
}

// The blank keeps Ctrl+U from ringing the bell on an empty line.
const emptyLineKeys = "\x05 \x15"

// Ctrl+V keeps a tab from completing.
const quotedTab = "\x16\t"

var dialects = map[string]*dialect{
	"bash": {hook: bashHook, ways: asLine, clearKeys: emptyLineKeys, tabKeys: quotedTab},
	"zsh":  {hook: zshHook, ways: asZshGlob, clearKeys: emptyLineKeys, tabKeys: quotedTab},
	"fish": {hook: fishHook, ways: asLine, clearKeys: "\x03"},
}

// The line deletes itself from the history, which bash writes only later. An rc file that is read again often replaces
// PROMPT_COMMAND, and then the copy in the array's far element goes on. That would confuse bash-preexec, which has a
// DEBUG trap. "&& :" keeps a status without setting off set -e. The mark in PS2 tells it from a prompt that looks alike.
const bashHook = `__mtt_status=$?;
__mtt_end() { local s=$?; printf '\033]133;D;%s;aid=ID\a' $s >/dev/tty; return $s; };
__mtt_hook() {
	local s=$__mtt_status run='{ __mtt_end && :; } 2>/dev/null' last=$(HISTTIMEFORMAT= builtin history 1);
	unset __mtt_status; unset -f __mtt_hook;
	[[ $last == *__mtt_hook* ]] && builtin history -d ${last%%[^ 0-9]*};
	[[ ${PROMPT_COMMAND-} == *__mtt_end* ]] || PROMPT_COMMAND=$run$'\n'${PROMPT_COMMAND-};
	[[ $1 ]] || PROMPT_COMMAND[133]=$run;
	[[ ${PS0-} == *ID* ]] || PS0=${PS0-}'\033]133;C;aid=ID\a';
	[[ ${PS2-} == *ID* ]] || PS2='\[\033]133;A;k=s;aid=ID\a\]'${PS2-};
	return $s;
};
__mtt_hook "$(trap -p DEBUG)" && :`

// The mark in PROMPT_EOL_MARK comes before the % that zsh puts after output without a newline.
const zshHook = `__mtt_end() { print -n "\e]133;D;$?;aid=ID\a" >/dev/tty };
__mtt_start() { print -n "\e]133;C;aid=ID\a" >/dev/tty };
typeset -gaU precmd_functions preexec_functions;
precmd_functions=(__mtt_end $precmd_functions);
preexec_functions+=(__mtt_start);
[[ ${PROMPT_EOL_MARK-} == *ID* ]] ||
	typeset -g PROMPT_EOL_MARK="$(print -n "%{\e]133;D;%?;aid=ID\a%}")${PROMPT_EOL_MARK-%B%S%#%s%b}";
__mtt_end`

// After a syntax error fish runs nothing and has no status; 127 is that of fish -c.
const fishHook = `set -g __mtt_status $status;
function __mtt_start --on-event fish_preexec; printf '\e]133;C;aid=ID\a'; end;
function __mtt_end --on-event fish_postexec; printf '\e]133;D;%s;aid=ID\a' $status; end;
function __mtt_error --on-event fish_posterror; printf '\e]133;D;127;aid=ID\a'; end;
function __mtt_hook; functions -e __mtt_hook; set -e __mtt_status; __mtt_end; return $argv; end;
__mtt_hook $__mtt_status`

// asLine starts with a blank, for which histories leave a line out, and which fish would take off a paste.
func asLine(hook string, modes screen.Modes) []string {
	return []string{" " + string(input.Paste(hook, modes)) + "\r"}
}

// asZshGlob enters no line, since zsh may write that to the history file before it runs it. It has the line editor
// list the expansion of a glob, whose qualifier reads the hook from the terminal and runs it.
func asZshGlob(hook string, _ screen.Modes) []string {
	const listInEmacsKeymap, listInViKeymap = "\x18g", "\x07"
	glob := fmt.Sprintf(`/(Ne:'() { local hook; read -rk %d hook; eval $hook }; false':)`, len(hook))
	return []string{glob + listInEmacsKeymap + hook + emptyLineKeys, glob + listInViKeymap + hook + emptyLineKeys}
}

// hook makes a shell at an empty prompt send marks. None of it is shown or recorded: the screen keeps its old prompt,
// and the shell draws the same one backstage.
func (s *Session) hook(ctx context.Context, target *interpreter, deadline time.Time) error {
	release, err := s.takeInputTurn(ctx, deadline)
	if err != nil {
		return err
	}
	defer release()
	if err := s.goBackstage(target); err != nil {
		return err
	}
	defer s.withLock(func() { s.shells.backstage = nil })
	line := strings.NewReplacer("ID", target.id, "\n", " ", "\t", "").Replace(target.dialect.hook)
	for _, keys := range target.dialect.ways(line, s.modes()) {
		if err := s.typeBackstage(ctx, deadline, keys); err != nil {
			return err
		}
		hooked, err := s.awaitHook(ctx, target, deadline)
		if hooked || err != nil {
			return err
		}
	}
	s.withLock(func() { delete(s.shells.hooked, target.id) })
	return fault.Advise(
		fault.Unsupported.Errorf("%s did not take the hook by which it tells of a command's end, so nothing was run; "+
			"it may be in the middle of a command, or have other key bindings", target.name),
		fault.Try("press ctrl+c and try again"), fault.Try("type the command with %s", fault.Tool("send_keys")))
}

func (s *Session) goBackstage(target *interpreter) error {
	s.lockToRead()
	defer s.endRead()
	now := s.emulator.Snapshot()
	backstage, err := screen.NewWith(s.Spec.Emulator, now.Width, now.Height, s.Spec.Terminal)
	if err != nil {
		return err
	}
	backstage.Feed(fmt.Appendf(nil, "\x1b[%d;%dH", now.Cursor.Row+1, now.Cursor.Col+1))
	if target.id == "" {
		target.id = rand.Text()
	}
	if s.shells.hooked == nil {
		s.shells.hooked = map[string]*interpreter{}
	}
	s.shells.backstage, s.shells.hooked[target.id], target.busy = backstage, target, true
	return nil
}

func (s *Session) typeBackstage(ctx context.Context, deadline time.Time, keys string) error {
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	s.process.Mark()
	if _, err := s.process.Write(limited, []byte(keys)); err != nil {
		return cmp.Or(s.interruption(ctx), s.inputError(err))
	}
	s.pace().awaitRead(limited)
	return s.interruption(ctx)
}

// awaitHook waits until the shell edits a line again, and says whether the hook has spoken by then.
func (s *Session) awaitHook(ctx context.Context, target *interpreter, deadline time.Time) (hooked bool, err error) {
	var still stillness
	_, err = s.awaitActivity(ctx, time.Until(deadline), func(seen Observation) bool {
		s.withLock(func() { hooked = !target.busy })
		// All that it writes until it sleeps belongs backstage. A job in the background may keep the tree awake.
		isEditing, isAsleep := s.isEditing(target, seen.Activity), isAsleepOnInput(seen.Activity)
		return isEditing && hooked && isAsleep || still.lasts(seen, isEditing && (hooked || isAsleep))
	})
	return hooked, err
}

func (s *Session) withLock(do func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	do()
}
