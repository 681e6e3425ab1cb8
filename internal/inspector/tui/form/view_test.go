package form

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

func TestALowFormStillSaysWhatIsOutOfSight(t *testing.T) {
	for height := 3; height <= 5; height++ {
		f := New(schema.New([]byte(order)), NamesAndTypes, Button{Name: "Run"})
		press(f, "down down down")
		rows := f.View(76, height)
		shown := ansi.Strip(ui.Render(rows, 76, len(rows)))
		if len(rows) > height || !strings.Contains(shown, " above") || !strings.Contains(shown, " below") || !strings.Contains(shown, "▸ box") {
			t.Errorf("in %d rows:\n%s", height, shown)
		}
	}
}
