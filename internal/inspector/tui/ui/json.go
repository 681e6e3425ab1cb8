package ui

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

// JSON colours indented JSON.
func JSON(text string) []Line {
	var lines []Line
	for line := range strings.Lines(text) {
		lines = append(lines, colour(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// maxTokens is far more than a line of indented JSON has. The rest of a longer one stays plain.
const maxTokens = 16

func colour(text string) Line {
	var line Line
	for text != "" && len(line) < maxTokens {
		var end int
		style := Plain
		switch {
		case text[0] == '"':
			for end = 1; end < len(text) && text[end] != '"'; end++ {
				if text[end] == '\\' {
					end++
				}
			}
			if end, style = min(end+1, len(text)), Good; strings.HasPrefix(text[end:], ":") {
				style = Accent
			}
		case isPunctuation(rune(text[0])):
			end = len(text) - len(strings.TrimLeftFunc(text, isPunctuation))
		default:
			if end, style = strings.IndexFunc(text, isPunctuation), Caution; end < 0 {
				end = len(text)
			}
			if text[0] >= 'a' {
				style = Literal
			}
		}
		line, text = append(line, span{plain.Line(text[:end]), style}), text[end:]
	}
	return line.Add(Plain, text)
}

func isPunctuation(r rune) bool { return strings.ContainsRune(" {}[]:,", r) }
