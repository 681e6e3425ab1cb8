package scenario

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

const token = "q7Lk29xPw4Tz"

// maskedField reads keys one by one, and draws in frames, as Bubble Tea does: at Enter it leaves without another. It
// takes its prompt as an argument, shows the mark that follows for each character, and prints what it got.
const maskedField = `use Time::HiRes 'time'; $| = 1; system 'stty -icanon -echo';
my ($prompt, $mark, $text, $drawn) = (@ARGV, '', -1);
while (1) {
	my $in = "\1";
	if (select $in, undef, undef, 0.02) { sysread STDIN, my $key, 1; last if $key =~ /[\r\n]/; $text .= $key; next }
	print "\r$prompt", $mark x length $text if $drawn != length $text;
	$drawn = length $text;
}
print "\r\e[KSigned in with $text\n"; <STDIN>`

var castInput = regexp.MustCompile(`"i","([^"]*)"`)

func TestAPasswordIsInNoExportHoweverItIsSent(t *testing.T) {
	for name, c := range map[string]struct {
		field string
		sends []args
	}{
		"with its Enter":          {`'Password: ' '*'`, []args{{"keys": "hunter2\n"}}},
		"at any prompt":           {`'Go on ' '*'`, []args{{"keys": "hunter2\n"}}},
		"with a carriage return":  {`'Go on ' '*'`, []args{{"keys": `hunter2\r`}}},
		"byte for byte":           {`'Password: ' '*'`, []args{{"keys": "hunter2\r", "raw": true}}},
		"among key names":         {`'Go on ' '*'`, []args{{"sequence": []string{"hun", "ter2", "Enter"}}}},
		"where nothing shows":     {`'Code: ' ''`, []args{{"keys": "hunter2"}, {"press": "enter"}}},
		"a character in a call":   {`'Go on ' '*'`, []args{{"keys": "h"}, {"press": "u"}, {"keys": "nter"}, {"keys": "2\n"}}},
		"and then nothing at all": {`'Password: ' ''`, []args{{"keys": "h"}, {"keys": "unter2"}, {"keys": "\n"}}},
	} {
		t.Run(name, func(t *testing.T) {
			s, p := exporting(t)
			p.write("field.pl", maskedField)
			s.Launch("perl field.pl " + c.field)
			s.OK("wait_for", args{"text": `^[A-Z]`})
			for _, send := range c.sends {
				s.OK("send_keys", send)
			}
			s.Sees("Signed in with hunter2")
			for _, path := range []string{"out/a.yaml", "a.html", "a.cast", "a.svg"} {
				s.OK("export_session", args{"path": path})
				p.lacks(s.Read(path), "nter2", "keys: h", "keys: u")
			}
			for _, typed := range castInput.FindAllStringSubmatch(s.Read("a.cast"), -1) {
				if typed[1] != `\r` {
					t.Errorf("the cast has the input %q", typed[1])
				}
			}
			p.env = []string{"TUI_PASSWORD=another-one"}
			p.run(0, "test", "out")
		})
	}
}

func TestKeysThatAreNoPasswordAreExported(t *testing.T) {
	s, p := exporting(t)
	p.write("a.yaml", "password: x\ntoken: y\n")
	s.Launch(testenv.Program(t, "vim") + " -u NONE -N -n -i NONE a.yaml")
	s.Sees("token")
	for _, keys := range []string{"i", "my ", `\e`, "l", "$", "j", "dd", ":q!\n"} {
		s.OK("send_keys", args{"keys": keys})
	}
	p.lacks(export(s), "secret.")
}

func TestRecordLeavesOutAPasswordThatComesInOneBurst(t *testing.T) {
	p := newProject(t)
	p.write("field.pl", maskedField)
	term := p.terminal("record --out a.yaml -- perl field.pl 'Go on ' '*'")
	term.Expect("Go on")
	term.Paste("hunter2\r")
	term.Expect("Signed in with hunter2")
	term.Press("enter")
	term.ExpectExit(0)
	term.Expect("variables: TUI_PASSWORD")
	p.has(p.read("a.yaml"), "{keys: '${{ secret.TUI_PASSWORD }}', press: [enter]}")
	p.lacks(p.read("a.yaml"), "hunter2")
}

func TestASecretVariableIsInNoExportButInResults(t *testing.T) {
	s, p := exporting(t)
	s.Launch(`echo "got $API_TOKEN, $USE_TOKEN"; cat`, args{"env": args{"API_TOKEN": token, "USE_TOKEN": "true"}})
	s.Sees("got " + token + ", true")
	s.OK("assert_contains", args{"text": token[:9]})
	s.Type("export OTHER_SECRET=Zx81kPq0w\n")
	p.has(s.Screen(), token, "Zx81kPq0w")
	for _, path := range []string{"a.html", "a.cast", "a.svg", "out/a.yaml"} {
		s.OK("export_session", args{"path": path})
		p.lacks(s.Read(path), token[:8], "Zx81kPq0w")
		p.has(s.Read(path), "true")
	}
	s.Has(s.OK("export_session", args{"path": "out/a.yaml"}), args{
		"variables": []any{"API_TOKEN", "OTHER_SECRET"}, "dropped": []any{"assert_contains: {text: q7Lk29xPw} (it has part of a secret)"},
	})
	p.env = []string{"API_TOKEN=another-1", "OTHER_SECRET=another-2"}
	p.run(0, "test", "out")
}

func TestAnInheritedSecretIsInNothingThatARunWrites(t *testing.T) {
	p := newProject(t)
	p.write("a.yaml", `version: 2
tests:
  - name: program
    steps:
      - launch_tui: {command: 'echo "got $API_TOKEN $GIVEN_KEY"; cat', env: {GIVEN_KEY: Zx81kPq0w}, timeout: 1}
      - wait_for: {text: got}
      - export_session: {path: a.cast}
      - assert_snapshot: {path: a.snap}
      - assert_contains: {text: 'got ${{ env.API_TOKEN }}!', timeout: 0}
  - name: command
    steps:
      - run: {command: 'echo "got $API_TOKEN $GIVEN_KEY"; exit 1', env: {GIVEN_KEY: Zx81kPq0w}}
  - name: snapshot
    steps:
      - launch_tui: {command: 'echo "got $API_TOKEN"; cat'}
      - assert_snapshot: {path: b.snap}
`)
	p.env = []string{"API_TOKEN=" + token}
	written := p.run(1, "test", "a.yaml", "--update", "--junit", "r.xml", "--html", "r.html") + p.run(1, "test", "a.yaml", "--json")
	traces, _ := filepath.Glob(p.dir + "/tui-traces/*.html")
	for _, path := range append(traces, "r.xml", "r.html", "a.cast", "b.snap") {
		text := p.read(strings.TrimPrefix(path, p.dir+"/"))
		p.has(text, "got ")
		written += text
	}
	if p.lacks(written, token[:8], "Zx81kPq0w"); len(traces) != 2 {
		t.Errorf("the traces are %q", traces)
	}
	p.run(0, "test", "a.yaml", "--run", "snapshot")
}
