package scenario

import (
	"testing"
)

const adder = `printf 'Numbers? '; read a b; echo "The sum is $((a + b))"; read q`

func TestAnExportAssertsWhatTheCallerWasShown(t *testing.T) {
	for _, view := range []string{"screen", "none"} {
		t.Run(view, func(t *testing.T) {
			s, p := exporting(t)
			p.write("app.sh", adder)
			s.Launch("sh app.sh", args{"view": view, "timeout": 1})
			s.OK("send_keys", args{"keys": "20 22\n", "view": view})
			export(s)
			p.run(0, "test", "out")
			p.write("app.sh", `printf 'Numbers? '; read a b; echo "The sum is 42.5"; read q`)
			p.has(p.run(1, "test", "out"), "The sum is 42")
		})
	}
}

func TestAnExportCanKeepAFailedCheck(t *testing.T) {
	s, p := exporting(t)
	const buggy = `printf 'Numbers? '; read a b; echo "The sum is $((a * b))"; exit 3`
	p.write("app.sh", buggy)
	s.Launch("sh app.sh", args{"view": "screen"})
	s.Call("send_keys", args{"keys": "20 22\n", "view": "screen", "expect": "is 42"})
	s.OK("get_line", args{"row": 0})
	s.OK("assert_contains", args{"text": "is 42"})
	s.Has(s.OK("export_session", args{"path": "out/a.yaml"}), args{"dropped": []any{
		"send_keys: {expect: is 42} (it failed, and only the keys are kept)",
		"get_line: {row: 0} (it only reads)",
		"assert_contains: {text: is 42} (it failed)",
	}})
	p.run(0, "test", "out")

	s.OK("export_session", args{"path": "out/a.yaml", "keep_failed": true})
	p.has(p.run(1, "test", "out"), "is 42")
	// Neither the wrong sum nor the crash is asserted, so the mended program passes.
	p.write("app.sh", adder)
	p.run(0, "test", "out")
	s.Fails("invalid_argument", "export_session", args{"path": "a.png", "keep_failed": true})
}

func TestAnIsolatedRecordingHasAFreshHomeEachTime(t *testing.T) {
	p := newProject(t)
	p.write("app.sh", `if test -e ~/.visited; then echo 'Welcome back'; else echo 'First visit'; fi; : > ~/.visited; read x`)
	term := p.terminal("record --isolate --out a.yaml -- sh app.sh")
	term.Expect("First visit")
	term.Press("enter")
	term.ExpectExit(0)
	p.has(p.read("a.yaml"), "isolate: true", "First visit")
	p.run(0, "test", "a.yaml", "--repeat", "2")
}

func TestAnExportedCommandMustEndAsItDid(t *testing.T) {
	s, p := exporting(t)
	p.write("app.sh", "echo 'Found 3 faults'; exit 2")
	s.Launch("bash --norc")
	s.OK("run_command", args{"command": "sh app.sh"})
	s.OK("run_command", args{"command": "read -p 'Go? '"})
	export(s)
	p.run(0, "test", "out")
	p.write("app.sh", "echo 'Found 3 faults'")
	p.has(p.run(1, "test", "out"), "wanted exit_code to be 2")
}
