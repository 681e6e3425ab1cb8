package render

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
)

const markup = `</title></svg></script><script>document.title="ran"</script><img src=x>&lt;`

func twoSessions(t *testing.T) []*record.Recording {
	quoted, err := json.Marshal(markup)
	must(t, err)
	object := json.RawMessage(fmt.Sprintf(`{"error":%s,%[1]s:[%[1]s],"unset":null}`, quoted))
	menu := show(t, 90, 2, "menu ─")
	first, second := recording(), recording()
	first.Calls = []record.Call{
		{At: time.Second, Tool: "launch_tui"},
		{At: 3 * time.Second, Tool: "send_keys", Arguments: []byte(`{"keys":"a\n"}`), Result: []byte(`{"settled":true}`), Screen: menu},
		{At: 4 * time.Second, Tool: "expect_text", Arguments: []byte(`[1`), Failed: true, Screen: menu},
		{At: 5 * time.Second, Tool: "close_session", Screen: show(t, 90, 2, link("https://example.com/", "web")+link("javascript:1", "js"))},
	}
	second.SessionID, second.Command, second.Started = markup, markup, first.Started.Add(2*time.Second)
	second.Calls = []record.Call{{Tool: markup, Arguments: object, Result: object, Failed: true, Screen: show(t, 90, 2, markup)}}
	return []*record.Recording{first, second}
}

func TestTraceInABrowser(t *testing.T) {
	html, _, err := Trace(markup, twoSessions(t)...)
	must(t, err)
	b := openInBrowser(t, html)
	const shown = `[...document.querySelectorAll("section")].filter(s => s.checkVisibility())`
	expectStep := func(number int, screen string) {
		t.Helper()
		b.expect(shown+`.map(s => s.id)`, fmt.Sprint("step-", number))
		b.expect(`[document.activeElement.hash, ...[...document.querySelectorAll("[aria-current]")].map(a => a.hash)]`,
			fmt.Sprintf("#step-%d,#step-%[1]d", number))
		b.expect(shown+`[0].querySelector("svg text")?.textContent ?? ""`, screen)
	}

	expectStep(4, "menu ─")
	for _, move := range []struct {
		key    string
		step   int
		screen string
	}{
		{"ArrowUp", 3, "menu ─"}, {"k", 2, markup}, {"Home", 1, ""}, {"ArrowUp", 1, ""}, {"f", 2, markup}, {"f", 4, "menu ─"},
		{"f", 2, markup}, {"ArrowDown", 3, "menu ─"}, {"End", 5, "webjs"}, {"j", 5, "webjs"},
	} {
		b.press(move.key)
		expectStep(move.step, move.screen)
	}
	b.expect(`new Promise(done => { onhashchange = () => done(""); document.querySelectorAll("nav a")[2].click() })`, "")
	expectStep(3, "menu ─")
	b.expect(shown+`[0].querySelector("use").getBBox().width`, "10")
	b.expect(`[...`+shown+`[0].querySelectorAll("dt, dd")].map(e => e.textContent)`, `keys,"a\n",settled,true`)

	b.expect(`[...document.querySelectorAll("nav a:has(.badge)")].map(a => a.hash)`, "#step-2,#step-4")
	b.expect(`document.title`, markup)
	b.expect(`document.querySelector("#step-2 .error").textContent`, markup)
	b.expect(`document.querySelectorAll("script, img, [src], link").length`, "1")
	b.expect(`[...document.querySelectorAll("a:not([href^='#'])")].map(a => a.getAttribute("href"))`, "https://example.com/")
}

func TestTraceEscapesAllThatItIsGiven(t *testing.T) {
	html, _, err := Trace(markup, twoSessions(t)...)
	must(t, err)
	for text, want := range map[string]int{"<script>": 1, "<img": 0, "</title>": 1, "javascript:": 0, "unset": 0, ">menu <": 1, "%!": 0} {
		if got := strings.Count(string(html), text); got != want {
			t.Errorf("%q occurs %d times, want %d", text, got, want)
		}
	}
}

func TestTraceSaysWhatIsMissing(t *testing.T) {
	rec := recording()
	rec.CallsDropped = true
	html, _, err := Trace("empty", rec)
	must(t, err)
	if !strings.Contains(string(html), "No calls") || !strings.Contains(string(html), "dropped for room") {
		t.Error(string(html))
	}
	if _, _, err := Trace("none"); err == nil {
		t.Error("traced no session")
	}
}

func TestTraceOutOfRoomKeepsTheLastFailure(t *testing.T) {
	steps := mergeCalls(twoSessions(t))
	if drawScreens(steps, newDefinitions(), 1) {
		t.Error("it claims to have drawn all")
	}
	for i, s := range steps {
		if drawn := s.SVG != ""; drawn != (i == 3) {
			t.Errorf("step %d: drawn is %v", i+1, drawn)
		}
	}
}
