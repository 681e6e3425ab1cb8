package form

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

const order = `{"required":["box"],"properties":{
	"note":{"type":["string","null"]},
	"to":{"type":"object","properties":{"city":{"type":"string"},"zip":{"type":"integer"}}},
	"parts":{"type":"array","items":{"properties":{"sku":{"type":"string"},"parts":{"$ref":"#/properties/parts"}}}},
	"box":{"type":"object","properties":{"size":{"oneOf":[{"const":1,"title":"Same"},{"const":2,"title":"Same"}]}}},
	"tags":{"type":"array","items":{"enum":["a","b","c"]}}}}`

// press takes words: a key's name, ^x for Ctrl+x, or text.
func press(f *Form, script string) {
	named := map[string]rune{"down": tea.KeyDown, "up": tea.KeyUp, "left": tea.KeyLeft, "right": tea.KeyRight, "space": tea.KeySpace, "bs": tea.KeyBackspace}
	for word := range strings.FieldsSeq(script) {
		if code, ok := named[word]; ok {
			f.Key(tea.KeyPressMsg{Code: code})
		} else if word[0] == '^' {
			f.Key(tea.KeyPressMsg{Code: rune(word[1]), Mod: tea.ModCtrl})
		} else {
			for _, r := range word {
				f.Key(tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
	}
}

func TestKeysBuildTheValue(t *testing.T) {
	for script, want := range map[string]string{
		``:                                     `{}`,
		`""`:                                   `{"note":""}`,
		`ab left X ^j`:                         `{"note":"aX\nb"}`,
		`x ^n`:                                 `{"note":null}`,
		`^n y`:                                 `{"note":"y"}`,
		`down ^e`:                              `{}`,
		`down ^e Oslo down 150`:                `{"to":{"city":"Oslo","zip":150}}`,
		`down ^e Oslo up ^e`:                   `{"to":{"city":"Oslo"}}`,
		`down {"zip":1,"x":2} ^e A`:            `{"to":{"city":"A","zip":1,"x":2}}`,
		`down ^e down x`:                       `to.zip: "x" is not an integer`,
		`down down ^a A ^a B ^a C up up up ^x`: `{"parts":[{"sku":"A"},{"sku":"C"}]}`,
		`down down ^a A down ^a B`:             `{"parts":[{"sku":"A","parts":[{"sku":"B"}]}]}`,
		`down down ^a ^x`:                      `{}`,
		`down down down ^e`:                    `{"box":{}}`,
		`down down down ^e right right`:        `{"box":{"size":2}}`,
		`down down down ^e left bs`:            `{"box":{}}`,
		`up up right right space left left space`: `{"tags":["a","c"]}`,
		`up up space space`:                       `{}`,
		`7 ^r ^r 8`:                               `{"note":"78"}`,
		`^r ^u {"note":5} ^r`:                     `{"note":5}`,
		`^r ^u [1]`:                               `want a JSON object, got array`,
	} {
		f := New(schema.New([]byte(order)), NamesAndTypes, Button{Name: "Run"})
		press(f, script)
		value, err := f.Value()
		got := string(value.Raw())
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

func TestATallFormAccountsForEveryField(t *testing.T) {
	const count, height = 60, 9
	var parameters []schema.Parameter
	for i := range count {
		parameters = append(parameters, schema.Parameter{Name: fmt.Sprintf("f%02d%s", i, strings.Repeat("x", i%3*20))})
	}
	f := New(schema.OfStrings(parameters), NamesAndTypes, Button{Name: "Run"})
	for i := range count {
		rows := f.View(70, height)
		drawn := ansi.Strip(ui.Render(rows, 70, len(rows)))
		total := strings.Count(drawn, "[string]")
		for line := range strings.Lines(drawn) {
			var marker string
			var more int
			if n, _ := fmt.Sscanf(line, "%s %d more", &marker, &more); n == 2 {
				total += more
			}
		}
		if len(rows) > height || total != count || !strings.Contains(drawn, fmt.Sprintf("▸ f%02d", i)) || !strings.Contains(drawn, "[ Run ]") {
			t.Fatalf("at field %d:\n%s", i, drawn)
		}
		press(f, "down")
	}
}

func TestALongEnumLeavesRoomForItsDefault(t *testing.T) {
	f := New(schema.New([]byte(`{"properties":{"day":{"enum":["Monday","Tuesday","Wednesday","Thursday","Friday"],"default":"Friday"}}}`)), NamesAndTypes)
	if got, want := ansi.Strip(ui.Render(f.View(50, 9), 50, 1)), "▸ day [Monday | Tuesday | Wednes…, default Friday]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
