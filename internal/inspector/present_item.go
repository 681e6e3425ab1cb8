package inspector

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

// A Hint is one annotation of a tool.
type Hint struct{ Marker, Name string }

// AllHints is the legend of the markers.
func AllHints() []Hint {
	return []Hint{{"[D]", "destructive"}, {"[R]", "read-only"}, {"[I]", "idempotent"}, {"[O]", "open-world"}}
}

// Hints returns the annotations that a tool declares. The protocol gives destructiveHint no meaning on a read-only tool.
func Hints(a client.Annotations) []Hint {
	var hints []Hint
	for i, declared := range []bool{a.Destructive && !a.ReadOnly, a.ReadOnly, a.Idempotent, a.OpenWorld} {
		if declared {
			hints = append(hints, AllHints()[i])
		}
	}
	return hints
}

// Markers gives a tool's annotations as in "[R][I]".
func Markers(a client.Annotations) string {
	var markers strings.Builder
	for _, hint := range Hints(a) {
		markers.WriteString(hint.Marker)
	}
	return markers.String()
}

// Annotations spells a tool's annotations out, or is "".
func Annotations(a client.Annotations) string {
	var names []string
	for _, hint := range Hints(a) {
		names = append(names, hint.Name)
	}
	if len(names) == 0 {
		return ""
	}
	return "Annotations: " + strings.Join(names, ", ")
}
