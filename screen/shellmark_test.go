package screen

import (
	"reflect"
	"testing"
)

func TestShellMarksAreReadAndDrawNothing(t *testing.T) {
	for output, want := range map[string]ShellMark{
		"^]133;A;click_events=1^\\":    {Kind: PromptStart},
		"^]133;C;aid=7\a":              {Kind: OutputStart, ID: "7"},
		"^]133;C\a^]133;D;130;aid=x\a": {Kind: CommandEnd, Status: new(130), ID: "x"},
		"^]133;D\a":                    {Kind: CommandEnd},
		"^]133;Done\a^]133;\a^]133\a":  {},
	} {
		for _, kind := range []Kind{Builtin, VT10x} {
			e := start(t, kind, 10, 4, output)
			if got := e.TakeShellMark(); !reflect.DeepEqual(got, want) || e.TakeShellMark().Kind != 0 || e.Snapshot().Text() != "" {
				t.Errorf("%s, %q: got %+v, with %q on the screen", kind, output, got, e.Snapshot().Text())
			}
		}
	}
}
