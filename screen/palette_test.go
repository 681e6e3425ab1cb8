package screen

import "testing"

func TestAResetReturnsToTheOptions(t *testing.T) {
	e, err := NewWith(Builtin, 10, 2, Options{Theme: "light", Graphemes: true})
	equal(t, "the error", err, nil)
	first := *e.Snapshot().Palette
	e.Feed([]byte("\x1b]4;1;#123456\a\x1b]11;black\a\x1b[?2027l\x1bc\x1b]111\a\x1b[?2027$p\x1b[?996n\x1b[?2031h\x1b[?2031$p"))
	equal(t, "the palette", *e.Snapshot().Palette, first)
	equal(t, "the replies", string(e.TakeReplies()), "\x1b[?2027;1$y\x1b[?997;2n\x1b[?2031;1$y")
}

func TestAnUnknownThemeIsRefused(t *testing.T) {
	_, err := NewWith(Builtin, 10, 2, Options{Theme: "sepia"})
	equal(t, "refused", err != nil, true)
}
