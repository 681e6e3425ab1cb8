package secret

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const token = "q7Lk29xPw4Tz"

func TestOnlyDistinctiveValuesWithSecretNamesAreGuessed(t *testing.T) {
	for _, c := range []struct{ name, value, text, want string }{
		{"API_TOKEN", token, "got " + token + ".", "got ‹hidden›."},
		{"API_TOKEN", token, "q7Lk29\nxPw4Tz, q7Lk29xP…", "‹hidden›\n‹hidden›, ‹hidden›…"},
		{"GITHUB_TOKEN_2", token, token, "‹hidden›"},
		{"SECRET_KEY_BASE", token, token, "‹hidden›"},
		{"PGPASSWORD", "hunter2", "hunter2", "‹hidden›"},
		{"Authorization", "Bearer " + token, "Bearer " + token, "Bearer ‹hidden›"},
		{"DATABASE_URL", "postgres://ada:" + token + "@db/x", "ada:" + token + "@db", "ada:‹hidden›@db"},
		{"DB_PASSWORD", "my-test-password", "Enter password: my-test-password", "Enter password: ‹hidden›"},
		{"BUILD_ID", token, token, token},
		{"TOKEN_FILE", token, token, token},
		{"USE_TOKEN", "1", "1", "1"},
		{"USE_AUTH", "Disabled", "Disabled", "Disabled"},
		{"API_KEY", "--------", "--------", "--------"},
		{"SORT_KEY", "modified", "modified", "modified"},
		{"SSH_KEY", "/dev/null", "/dev/null", "/dev/null"},
	} {
		var set Set
		if set.Guess(c.name, c.value); set.Hide(c.text) != c.want {
			t.Errorf("with %s=%s, %q became %q", c.name, c.value, c.text, set.Hide(c.text))
		}
	}
}

func TestACommandsAssignmentsAreGuessed(t *testing.T) {
	var set Set
	set.GuessInCommand(`A_TOKEN=first-1 B_TOKEN='second 2' C_TOKEN="$THIRD3" D_TOKEN=fourth4$X NAME=fifth-5 app; export E_TOKEN=sixth-6\n`)
	const want = "‹hidden› ‹hidden› $THIRD3 fourth4 fifth-5 ‹hidden›"
	if got := set.Hide("first-1 second 2 $THIRD3 fourth4 fifth-5 sixth-6"); got != want {
		t.Errorf("got %q", got)
	}
}

func TestWholeSecretsBecomeReferences(t *testing.T) {
	var set Set
	set.Guess("API_TOKEN", token+"+")
	got := set.Refer(json.RawMessage(`{"a":["x q7Lk29xPw4Tz+ q7Lk29xPw4Tz\\+"],"b":"q7Lk29xP","c":1}`), func(name string) string { return "$" + name })
	if string(got) != `{"a":["x $API_TOKEN $API_TOKEN"],"b":"‹hidden›","c":1}` {
		t.Errorf("got %s", got)
	}
}

func TestASecretIsHiddenInOutputHoweverThatIsCut(t *testing.T) {
	var set Set
	set.Guess("API_TOKEN", token)
	const (
		output = "é q7Lk\x1b[1m29x\r\nPw4\x1b[2;5HTz \x1b]0;" + token + "\x07 é"
		want   = "é ****\x1b[1m***\r\n***\x1b[2;5H** \x1b]0;************\x07 é"
	)
	for cut := range len(output) {
		recording := record.Recording{Events: []record.Event{
			{Data: []byte(output[:cut])}, {Kind: record.Input, Data: []byte("x")}, {Data: []byte(output[cut:])},
		}}
		set.HideInRecording(&recording)
		if got := bytes.Join([][]byte{recording.Events[0].Data, recording.Events[2].Data}, nil); string(got) != want {
			t.Fatalf("cut at %d: got %q", cut, got)
		}
	}
}

func TestStarsLandOnASecretAfterEmoji(t *testing.T) {
	const emoji = "👩\u200d💻👩\u200d💻 "
	var set Set
	set.Declare("WORD", "hunter2")
	for _, graphemes := range []bool{false, true} {
		terminal, _ := screen.NewWith(screen.Builtin, 30, 2, screen.Options{Graphemes: graphemes})
		terminal.Feed([]byte(emoji + "hunter2!\x1b]0;hunter2\x07"))
		if got := set.HideOnScreen(terminal.Snapshot()); got.Text() != emoji+"*******!" || got.Title != record.Hidden {
			t.Errorf("graphemes %v: got %q, with the title %q", graphemes, got.Text(), got.Title)
		}
	}
}
