package ui

import (
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestTheEditorWorksOnWholeCharacters(t *testing.T) {
	for _, character := range []string{"👩\u200d🚀", "e\u0301", "🇩🇪", "👍🏽", "漢"} {
		for want, codes := range map[string][]rune{
			character + "|":             {tea.KeyBackspace},
			"|" + character:             {tea.KeyHome, tea.KeyDelete},
			character + "|" + character: {tea.KeyLeft},
			character + character + "|": {tea.KeyHome, tea.KeyRight, tea.KeyRight},
		} {
			var editor Editor
			editor.Set(character + character)
			for _, code := range codes {
				editor.Key(tea.KeyPressMsg{Code: code})
			}
			if editor.Insert("|"); editor.Text() != want {
				t.Errorf("%+q, want %+q", editor.Text(), want)
			}
		}
	}
}
