package render

import (
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
)

func TestReportInABrowser(t *testing.T) {
	trace, _, err := Trace("the trace", twoSessions(t)...)
	must(t, err)
	comparison := &record.Comparison{Expected: show(t, 20, 2, "total 41"), Actual: show(t, 20, 2, "total 42"), Differing: []record.Cells{{Col: 7, Width: 1}}}
	b := openInBrowser(t, Report([]ReportedTest{
		{Title: "passes", File: "a.yaml", Tags: []string{"git"}, Trace: PackTrace(trace)},
		{Title: "was cut short", Unfinished: true},
		{Title: "differs", Failure: &ReportedFailure{Message: "no match\nrow 0", Comparison: comparison}},
		{Title: markup, File: markup, Notes: []string{markup}, Failure: &ReportedFailure{Step: markup, Message: markup, Ending: markup, Screen: show(t, 90, 2, markup)}},
	}, time.Now(), time.Second))
	const listed = `[...document.querySelectorAll(".title")].filter(e => e.checkVisibility()).map(e => e.textContent)`
	b.expect(listed, "differs,"+markup+",was cut short,passes")
	b.expect(`[document.title, document.images.length, document.querySelector("#test-2 .error").textContent]`, "2 failed, 1 passed,0,"+markup)

	b.expect(`[...document.querySelectorAll("#test-1 figure")].filter(e => e.checkVisibility()).map(e => e.firstChild.textContent + ": " + e.querySelector("text").textContent)`,
		"Expected, 20x2: total 41,Actual, 20x2: total 42,Difference, 1 cell: total 42")
	b.expect(`(box => [box.x, box.y, box.width, box.height])(document.querySelector(".differing").getBBox())`, "80,10,10,20")

	const inTrace = `document.querySelector("iframe").contentDocument`
	const shownStep = `[...` + inTrace + `.querySelectorAll("section")].filter(s => s.checkVisibility()).map(s => s.id)`
	b.expect(`new Promise(done => { document.addEventListener("load", () => setTimeout(done, 0, ""), true); document.querySelector("#test-4 button").click() })`, "")
	b.expect(`[`+inTrace+`.title, document.querySelector("dialog").open, `+shownStep+`]`, "the trace,true,step-4")
	b.press("ArrowUp")
	b.expect(shownStep, "step-3")
	b.expect(`new Promise(done => { `+inTrace+`.defaultView.addEventListener("hashchange", () => done("")); `+inTrace+`.querySelector("nav a").click() })`, "")
	b.expect(shownStep, "step-1")
	b.press("Escape")
	b.expect(`document.querySelector("dialog").open`, "false")

	b.expect(`(input => { input.value = "GIT a.yaml"; return input.dispatchEvent(new Event("input")) })(document.querySelector("input"))`, "true")
	b.expect(listed, "passes")
}
