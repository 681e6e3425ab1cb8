package core

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func truncatedFormats(s *harness.Server, formats ...string) (truncated []string) {
	for _, format := range formats {
		if s.OK("export_session", args{"path": "out." + format, "format": format}).Bool("truncated") {
			truncated = append(truncated, format)
		}
	}
	return truncated
}

func TestTheLimitOnCallsTruncatesOnlyATrace(t *testing.T) {
	s := start(t)
	s.Launch("cat", args{"dimensions": "20x2"})
	equal(t, len(truncatedFormats(s, "png", "svg", "cast", "gif", "html", "scenario")), 0)
	// Each result repeats its text, so the results pass the limit and the arguments do not.
	for range 3 {
		s.OK("assert_contains", args{"text": strings.Repeat("x", 400_000)})
	}
	equal(t, fmt.Sprint(truncatedFormats(s, "png", "svg", "cast", "gif", "html", "scenario")), "[html]")
}

func TestTheLimitOnOutputTruncatesOnlyAReplay(t *testing.T) {
	s := start(t)
	s.Finished("head -c 7000000 /dev/zero; echo done", args{"dimensions": "20x2"})
	equal(t, fmt.Sprint(truncatedFormats(s, "png", "svg", "cast", "gif", "html", "scenario")), "[cast gif]")
}
