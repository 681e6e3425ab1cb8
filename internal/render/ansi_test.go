package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// show gives the screen after output, with the cursor hidden unless output shows it.
func show(t testing.TB, width, height int, output string) *screen.Snapshot {
	t.Helper()
	terminal, err := screen.New(screen.Builtin, width, height)
	if err != nil {
		t.Fatal(err)
	}
	terminal.Feed([]byte("\x1b[?25l" + strings.ReplaceAll(output, "\n", "\r\n")))
	return terminal.Snapshot()
}

func link(target, text string) string {
	return "\x1b]8;;" + target + "\x1b\\" + text + "\x1b]8;;\x1b\\"
}

func TestANSIUsesTheCommonForms(t *testing.T) {
	for output, want := range map[string]string{
		"plain  ":                          "plain",
		"\x1b[38;5;1ma\x1b[1;102mb\x1b[mc": "\x1b[31ma\x1b[0;1;31;102mb\x1b[0mc",
		"\x1b[44m ":                        "\x1b[44m \x1b[0m",
		link("http://a/", "x"):             link("http://a/", "x"),
	} {
		if got := string(AppendANSI(nil, show(t, 20, 1, output).Rows[0])); got != want {
			t.Errorf("%q gives %q, want %q", output, got, want)
		}
	}
}

func TestANSIDrawsTheSameLineAgain(t *testing.T) {
	line := show(t, 40, 1, "\x1b[1;2;3;5;7;8;9;53m日\x1b[0;4:3;58;5;1ma\x1b[21;58;2;1;2;3mb\x1b[0;4;38;2;9;8;7;48;5;200me\u0301"+
		link("https://example.com/é", "\x1b[97mli\x1b[mnk")+"\x1b[41m  ").Rows[0]
	again := show(t, 40, 2, string(AppendANSI(nil, line))+"\nx")
	if got, want := slices.Collect(again.Rows[0].Cells()), slices.Collect(line.Cells()); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
	if after := slices.Collect(again.Rows[1].Cells())[0].Style; after != (screen.Style{}) {
		t.Errorf("the style after the line is %+v", after)
	}
}

func TestLinkCannotEndItsSequence(t *testing.T) {
	if got, want := string(appendHyperlink(nil, "a\x07\x1b\u009c\x9cb")), "\x1b]8;;a\ufffdb\x1b\\"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
