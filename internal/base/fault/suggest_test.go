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

func TestOnlyWhatIsNearIsSuggested(t *testing.T) {
	known := []string{"press", "session_id", "timeout", "get-sum", "x"}
	for typed, want := range map[string]string{
		"id": "session_id", "sessionId": "session_id", "timeout_ms": "timeout", "get_sum": "get-sum", "prass": "press",
		"wait_for_previous": "", "get-roots-list": "", "get-env": "", "y": "", "": "",
	} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
