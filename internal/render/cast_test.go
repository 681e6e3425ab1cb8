package render

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func output(at time.Duration, data string) record.Event {
	return record.Event{At: at, Kind: record.Output, Data: []byte(data)}
}

func input(at time.Duration, data string) record.Event {
	return record.Event{At: at, Kind: record.Input, Data: []byte(data)}
}

func resize(at time.Duration, width, height int) record.Event {
	return record.Event{At: at, Kind: record.Resize, Width: width, Height: height}
}

func recording(events ...record.Event) *record.Recording {
	return &record.Recording{
		SessionID: "s", Command: `sh -c "a<b"`, Emulator: screen.Builtin, Started: time.Unix(1700000000, 0),
		Width: 8, Height: 3, Events: events,
	}
}

func splitRecording() *record.Recording {
	const ms = time.Millisecond
	return recording(output(ms, "\x1b[1m\xe6"), output(2*ms, "\x97"), input(3*ms, "q\r"), output(4*ms, "\xa5\xffok"),
		resize(5*ms, 20, 5), output(6*ms, "!\xf0\x9f"))
}

func TestCastKeepsCharactersWhole(t *testing.T) {
	const want = `{"version":2,"width":8,"height":3,"timestamp":1700000000,"command":"sh -c \"a<b\"","env":{"TERM":"xterm-256color"}}
[0.001000,"o","\u001b[1m"]
[0.003000,"i","q\r"]
[0.004000,"o","日\ufffdok"]
[0.005000,"r","20x5"]
[0.006000,"o","!"]
[0.006000,"o","\ufffd\ufffd"]
`
	if got := strings.ReplaceAll(string(Cast(splitRecording())), "\ufffd", `\ufffd`); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTruncatedCastStartsAtOnce(t *testing.T) {
	rec := recording(output(time.Hour, "a"), output(time.Hour+time.Second, "b"))
	rec.EventsDropped = true
	if got := string(Cast(rec)); !strings.HasSuffix(got, "[0.000000,\"o\",\"a\"]\n[1.000000,\"o\",\"b\"]\n") {
		t.Error(got)
	}
}

func TestCastKeepsItsTimesWhenOnlyCallsWereDropped(t *testing.T) {
	rec := recording(output(time.Second, "a"))
	rec.DetailsDropped, rec.CallsDropped = true, true
	if got := string(Cast(rec)); !strings.HasSuffix(got, "[1.000000,\"o\",\"a\"]\n") {
		t.Error(got)
	}
}

func TestAsciinemaPlaysTheCast(t *testing.T) {
	asciinema, folder := testenv.Program(t, "asciinema"), t.TempDir()
	path := filepath.Join(folder, "a.cast")
	if err := os.WriteFile(path, Cast(splitRecording()), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, verb := range []string{"cat", "play"} {
		var played strings.Builder
		command := exec.CommandContext(t.Context(), asciinema, verb, path)
		command.Env = append(os.Environ(), "ASCIINEMA_CONFIG_HOME="+folder, "PYTHONUTF8=1", "LC_ALL=C.UTF-8")
		command.Stdout, command.Stderr = &played, &played
		// It opens its controlling terminal.
		terminal, err := pty.Start(command)
		if err != nil {
			t.Fatal(err)
		}
		err = command.Wait()
		terminal.Close()
		if want := "\x1b[1m日\ufffdok!\ufffd\ufffd"; err != nil || played.String() != want {
			t.Errorf("%s: got %q, %v; want %q", verb, played.String(), err, want)
		}
	}
}
