package render

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Picture is a screen on a page. If some cells are marked, the others fade.
type Picture struct {
	Caption string
	Screen  *screen.Snapshot
	Marked  []record.Cells
}

// AuditEntry is a finding, or with no Fix a check that was not finished.
type AuditEntry struct {
	Check, Message, Fix string
	Pictures            []Picture
}

// Audit writes a self-contained page of an audit's findings.
func Audit(subject, summary string, entries []AuditEntry) []byte {
	p := page{defs: newDefinitions()}
	p.begin("Audit of "+subject, reportStyle, "")
	p.printf("<header>\n<h1>Audit of %s</h1>\n<p>%s</p>\n</header>\n<main>\n", subject, summary)
	for _, entry := range entries {
		badge := "failed"
		if entry.Fix == "" {
			badge = "unfinished"
		}
		message, evidence, _ := strings.Cut(entry.Message, "\n")
		p.printf(`<article><details open><summary class="heading"><span class="badge %s">%s</span> <span class="title">%s</span></summary>`, badge, entry.Check, message)
		if evidence != "" {
			p.printf("<pre>%s</pre>\n", evidence)
		}
		p.printf("<p>%s</p>\n<div class=\"comparison\">\n", entry.Fix)
		for _, picture := range entry.Pictures {
			p.writeScreen(picture.Caption, picture.Screen, picture.Marked)
		}
		p.markup("</div></details></article>\n")
	}
	p.markup("</main>\n")
	p.end("")
	return p.html
}
