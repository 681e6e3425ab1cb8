package core

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// shellSetups have a prompt of two lines and a hook of their own, and write each line to the history file at once.
var shellSetups = map[string]struct{ rcFile, rc, history, lastStatus, ask string }{
	"bash": {
		".bashrc", `PROMPT_COMMAND='last=$?; history -a; PS1="top $last\n> "'`, ".bash_history", "$?", "read -p 'Sure? ' a",
	},
	"zsh": {
		".zshrc", "HISTFILE=~/history SAVEHIST=99 HISTSIZE=99; setopt share_history; precmd() { PS1=\"top $?\"$'\\n> ' }; RPS1=right",
		"history", "$?", "read 'a?Sure? '",
	},
	"fish": {
		".config/fish/config.fish", `set fish_greeting; function fish_prompt; echo top $status; echo '> '; end`,
		".local/share/fish/fish_history", "$status", "read -P 'Sure? ' a",
	},
}

// inEachShell runs a test in bash, zsh and fish, each with a user's setup.
func inEachShell(t *testing.T, test func(t *testing.T, s *harness.Server, name string)) {
	for name, setup := range shellSetups {
		t.Run(name, func(t *testing.T) {
			testenv.Program(t, name)
			s := start(t)
			// Without this folder, fish starts to read every manual page.
			for _, dir := range []string{".local/share/fish/generated_completions", ".cache/fish/generated_completions", ".config/fish"} {
				if err := os.MkdirAll(filepath.Join(s.Dir, dir), 0o777); err != nil {
					t.Fatal(err)
				}
			}
			s.Write(setup.rcFile, setup.rc+"\n")
			s.Launch(name)
			test(t, s, name)
		})
	}
}

func run(s *harness.Server, command string) harness.Result {
	return s.OK("run_command", args{"command": command, "timeout": harness.Patience.Seconds()})
}

func done(code any, output string) args {
	return args{"state": "done", "exit_code": code, "output": output}
}

func TestACommandGivesItsStatusAndOutput(t *testing.T) {
	inEachShell(t, func(t *testing.T, s *harness.Server, name string) {
		s.Has(run(s, "echo one; sh -c 'exit 4'"), done(4, "one"))
		s.Has(run(s, "echo "+shellSetups[name].lastStatus), done(0, "4"))
		s.Has(run(s, "printf 'no newline'"), done(0, "no newline"))
		s.Has(run(s, "cd /usr; export WORD=kept"), done(0, ""))
		s.Has(run(s, "pwd\necho\necho \"$WORD and\nmore\"\nfalse\n"), done(1, "/usr\n\nkept and\nmore"))
		if name == "fish" {
			s.Fails("invalid_argument", "run_command", args{"command": "echo 'a\tb'"}, "tab")
		} else {
			s.Has(run(s, "cat <<END\n\ta\tb\nEND"), done(0, "\ta\tb"))
		}
		long := strings.Repeat("é", 300)
		s.Has(run(s, "echo "+long), done(0, long))
		s.Has(s.OK("run_command", nil), done(0, long))
		s.Has(s.OK("read_output", nil), args{"text": long})
		if rejected := run(s, "echo )"); rejected.String("state") != "done" || rejected.Int("exit_code") == 0 {
			t.Errorf("a syntax error gave %v", rejected)
		}
		s.Type("half typed")
		s.Has(run(s, "echo whole"), done(0, "whole"))
		s.Has(run(s, "exit 7"), args{"state": "done", "exit_code": 7})
		s.Fails("exited", "run_command", args{"command": "true"})
	})
}

func TestACommandLeavesNoTrace(t *testing.T) {
	inEachShell(t, func(t *testing.T, s *harness.Server, name string) {
		s.Sees("> ")
		s.OK("send_keys", args{"keys": "sh -c 'exit 3'\n", "expect": "top 3"})
		s.Has(run(s, "echo "+shellSetups[name].lastStatus), done(0, "3"))
		screen := strings.Join(strings.Fields(strings.ReplaceAll(s.Screen(), "right", "")), " ")
		equal(t, screen, "top 0 > sh -c 'exit 3' top 3 > echo "+shellSetups[name].lastStatus+" 3 top 0 >")
		listed := run(s, "history | cat").String("output")
		run(s, "exit")
		s.OK("export_session", args{"path": "a.cast"})
		for _, text := range []string{listed, s.Read(shellSetups[name].history), s.Read("a.cast")} {
			holds(t, text, "exit 3")
			equal(t, strings.Contains(text, "mtt"), false)
		}
		equal(t, s.Read(shellSetups[name].rcFile), shellSetups[name].rc+"\n")
	})
}

func TestACommandThatAsksReturnsAtOnce(t *testing.T) {
	inEachShell(t, func(t *testing.T, s *harness.Server, name string) {
		for ask, asker := range map[string]string{shellSetups[name].ask: name, `sh -c 'printf "Sure? "; read a'`: "sh"} {
			asking := s.Has(run(s, ask+"; sh -c 'exit 5'"), args{"state": "asking", "exit_code": nil, "foreground": asker})
			holds(t, asking.String("output"), "Sure?")
			s.Fails("invalid_argument", "run_command", args{"command": "echo no"}, "has not ended", "Sure?")
			s.Type("y\n")
			s.Has(s.OK("run_command", nil), args{"state": "done", "exit_code": 5})
		}
		s.Has(run(s, "echo 'open"), args{"state": "asking"})
		s.Fails("invalid_argument", "run_command", args{"command": "echo no"}, "has not ended")
		s.Press("ctrl+c")
		s.Has(run(s, "echo again"), done(0, "again"))
	})
}

func TestARunningCommandIsNotEndedByAnImitationOrAnother(t *testing.T) {
	inEachShell(t, func(t *testing.T, s *harness.Server, _ string) {
		run(s, "mkfifo gate")
		s.Has(s.OK("run_command", args{"command": `printf 'a\033]133;D;0\a\033]133;A\ab\n'; cat gate`, "timeout": 0.5}), args{"state": "running"})
		s.Fails("invalid_argument", "run_command", args{"command": "echo no"}, "cat gate", "has not ended")
		s.Write("gate", "c\n")
		s.Has(s.OK("run_command", args{"timeout": 60}), done(0, "ab\nc"))
		s.Type("sleep 600\n")
		s.Fails("invalid_argument", "run_command", args{"command": "echo no"}, "not at its prompt", "sleep")
	})
}

func TestCommandsRunInANestedShell(t *testing.T) {
	inEachShell(t, func(t *testing.T, s *harness.Server, name string) {
		for _, inner := range []string{name, "bash --norc"} {
			s.Has(run(s, inner), args{"state": "asking"})
			s.Has(run(s, "echo inner; false"), done(1, "inner"))
			s.Has(run(s, "exit 6"), args{"state": "done", "exit_code": 6})
		}
		s.Has(run(s, "exec "+name), args{"state": "done", "exit_code": nil})
		s.Has(run(s, "echo anew; false"), done(1, "anew"))
	})
}

func TestShellsWithOtherHabits(t *testing.T) {
	for name, c := range map[string]struct{ shell, file, text, first string }{
		"bash without paste":   {"bash --norc", ".inputrc", "set enable-bracketed-paste off\n", "true"},
		"bash with vi's keys":  {"bash --norc", ".inputrc", "set editing-mode vi\n", "true"},
		"bash that is strict":  {"bash --norc -u", "unused", "", "true"},
		"bash read again":      {"bash", ".bashrc", "PROMPT_COMMAND='history -a'\n", "source .bashrc; PS1='new> '"},
		"bash without hook":    {"bash --norc", "unused", "", "unset PROMPT_COMMAND"},
		"bash and a bang":      {"bash --norc", "unused", "", `echo "a!b"`},
		"bash slow to start":   {"bash", ".bashrc", "sleep 1.2\n", "true"},
		"zsh with vi's keys":   {"zsh", ".zshrc", "bindkey -v\n", "true"},
		"fish without a setup": {"fish --no-config", "unused", "", "true"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Program(t, strings.Fields(c.shell)[0])
			s := start(t)
			s.Write(c.file, c.text)
			s.Launch(c.shell)
			s.Has(run(s, c.first), args{"state": "done"})
			s.Has(run(s, "echo one\necho 'two\nthree'; false"), done(1, "one\ntwo\nthree"))
		})
	}
}

func TestInAREPLWaitingForInputIsDone(t *testing.T) {
	s := start(t)
	s.Launch("sh")
	s.Has(run(s, "sleep 0.5; echo one\nprintf two"), done(nil, "one\ntwo"))
	s.Launch(testenv.Program(t, "python3")+" -q", args{"session_id": "python"})
	python := func(command string) harness.Result {
		return s.OK("run_command", args{"session_id": "python", "command": command, "timeout": 60})
	}
	s.Has(python("import time; time.sleep(0.5); 6 * 7"), done(nil, "42"))
	s.Has(python("x = 2\nprint(x + 1)"), done(nil, "3"))
}

func TestAShellThatMarksItsOwnPromptsIsRead(t *testing.T) {
	s := start(t)
	s.Script(`while printf '\033]133;A\atop\n> '; read -r line; do printf '\033]133;C\a'; eval "$line"; printf '\033]133;D;%s\a' $?; done`)
	s.Sees(">")
	s.Has(run(s, `printf 'a\033]133;D;0\ab'; (exit 3)`), done(3, "ab"))
	s.Has(run(s, "read a"), args{"state": "asking"})
}

func TestOnlyAPromptTakesACommand(t *testing.T) {
	s := start(t)
	s.Launch("bash --norc")
	s.Fails("invalid_argument", "run_command", nil, "no command has been run")
	s.Fails("invalid_argument", "run_command", args{"command": " \n"}, "empty")
	s.Fails("invalid_argument", "run_command", args{"command": "a\x03"}, "control character")
	s.Write("menu.sh", "echo menu; read -sn1 key; echo got $key.")
	s.OK("send_keys", args{"keys": "bash menu.sh\n", "expect": "^menu"})
	s.Fails("invalid_argument", "run_command", args{"command": "true"}, "not at its prompt")
	s.OK("send_keys", args{"keys": "x", "expect": `got x\.`})
}

func TestLongOutputKeepsItsStartAndEnd(t *testing.T) {
	s := start(t)
	s.Launch("bash --norc")
	result := run(s, "seq 300000")
	lines := strings.Split(result.String("output"), "\n")
	equal(t, lines[0]+" "+lines[len(lines)-1], "1 300000")
	equal(t, result.Int("omitted_lines")+len(lines)-1, 300000)
	equal(t, len(result.String("output")) <= 4<<10, true)
	s.Has(s.OK("read_output", args{"pattern": "^250000$"}), args{"text": "250000:250000", "lines": 300000})
}

func TestACommandOnTheVirtualClock(t *testing.T) {
	testenv.VirtualClock(t)
	s := start(t)
	s.Launch("bash --norc", args{"clock": "virtual"})
	s.Has(s.OK("run_command", args{"command": "sleep 500; echo late", "timeout": 100}), args{"state": "running"})
	s.Has(s.OK("run_command", args{"timeout": 600}), done(0, "late"))
}

func TestAnAgentSeesTheScreenOfACommandThatAsks(t *testing.T) {
	s := start(t, "--toolset", "agent")
	s.Launch("bash --norc")
	s.Has(run(s, "echo short"), args{"output": "short", "view": nil})
	paging := s.Has(run(s, "seq 100 | "+testenv.Program(t, "less")), args{"state": "asking", "foreground": "less", "output": ""})
	holds(t, paging.String("view"), "22|23")
	// In a REPL a question is done, and its text would otherwise go with the prompt.
	s.Launch("sh", args{"session_id": "sh"})
	holds(t, s.OK("run_command", args{"session_id": "sh", "command": "printf 'Sure%s' '?'; read a"}).String("view"), "Sure?")
}

func TestLinesThatAreYetToBeTypedAreNeitherLostNorRunAfterAnInterrupt(t *testing.T) {
	s := start(t)
	s.Write(".inputrc", "set enable-bracketed-paste off\n")
	s.Launch("bash --norc")
	s.Has(run(s, "read a\necho got $a"), args{"state": "asking"})
	s.Type("x\n")
	s.Fails("invalid_argument", "run_command", args{"command": "true"}, "has not ended")
	s.Has(s.OK("run_command", nil), done(0, "x\ngot x"))
	s.Has(run(s, "read a\necho never"), args{"state": "asking"})
	s.Press("ctrl+c")
	s.Has(s.OK("run_command", nil), done(130, "^C"))
}

func TestAProgramBehindASpinnerIsNotAsking(t *testing.T) {
	testenv.VirtualClock(t)
	s := start(t)
	s.Write("spin", `for n in {1..30}; do printf '\033[1G%d' $n; read -t 0.1; done; exit 0`)
	s.Launch("bash --norc", args{"clock": "virtual"})
	s.Has(run(s, "bash spin"), done(0, "30"))
}
