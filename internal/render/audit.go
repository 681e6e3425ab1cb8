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
	type shownEntry struct {
		AuditEntry
		Headline, Evidence string
		Figures            []figure
	}
	content := struct {
		page
		Summary string
		Entries []shownEntry
	}{page: newPage("Audit of "+subject, reportStyle), Summary: summary}
	for _, entry := range entries {
		shown := shownEntry{AuditEntry: entry}
		shown.Headline, shown.Evidence, _ = strings.Cut(entry.Message, "\n")
		for _, picture := range entry.Pictures {
			shown.Figures = append(shown.Figures, figure{picture.Caption, content.defs.draw(picture.Screen, picture.Marked)})
		}
		content.Entries = append(content.Entries, shown)
	}
	return writePage("audit", content)
}
