package fault

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"end", "enter", "text", "timeout", "tab"}
	for typed, want := range map[string]string{"Entr": "enter", "timeut": "timeout", "tba": "tab", "time": "timeout"} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
