package render

import (
	"bytes"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Cast writes the recording as asciicast v2.
func Cast(rec *record.Recording) []byte {
	out := fmt.Appendf(nil, `{"version":2,"width":%d,"height":%d,"timestamp":%d,"command":%s,"env":{"TERM":"xterm-256color"}%s}`+"\n",
		rec.Width, rec.Height, rec.Started.Unix(), rawjson.Encode(rec.Command), castTheme(rec.Terminal.Theme))
	start, at := rec.PlaysFrom(), time.Duration(0)
	write := func(code byte, text []byte) {
		if len(text) > 0 {
			out = fmt.Appendf(out, "[%.6f,\"%c\",%s]\n", at.Seconds(), code, rawjson.Encode(string(text)))
		}
	}
	var output, input textStream
	for _, event := range rec.Events {
		at = max(at, event.At-start)
		switch event.Kind {
		case record.Output:
			write('o', output.take(event.Data))
		case record.Input:
			write('i', input.take(event.Data))
		case record.Resize:
			write('r', fmt.Appendf(nil, "%dx%d", event.Width, event.Height))
		}
	}
	write('o', output.unfinished)
	write('i', input.unfinished)
	return out
}

// castTheme is the header's member for a theme. Without one, a player uses its own colours.
func castTheme(theme screen.Theme) string {
	blank, err := screen.NewWith(screen.Builtin, 1, 1, screen.Options{Theme: theme})
	if err != nil || theme == "" || theme == "xterm" {
		return ""
	}
	palette := blank.Snapshot().Palette
	var basic []string
	for _, color := range palette.Indexed[:16] {
		basic = append(basic, screen.RGBColor(color).String())
	}
	return fmt.Sprintf(`,"theme":{"fg":"%s","bg":"%s","palette":"%s"}`,
		screen.RGBColor(palette.Foreground), screen.RGBColor(palette.Background), strings.Join(basic, ":"))
}

// textStream cuts chunks between characters, since JSON cannot hold part of one.
type textStream struct{ unfinished []byte }

func (s *textStream) take(chunk []byte) []byte {
	text := append(s.unfinished, chunk...)
	end := len(text)
	for i := end - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				end = i
			}
			break
		}
	}
	s.unfinished = bytes.Clone(text[end:])
	return text[:end]
}
