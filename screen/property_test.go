package screen

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, so that a run can be repeated. Pass -rapid.seed=0 for a random one.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	words = []string{"a", "bc", "defghij", " ", "é", "中", "文字", "🙂", "e\u0301", "❤\ufe0f", "👩\u200d👧", "🇯🇵", "─│"}
	// Each # stands for a number.
	sequences = strings.Fields(`^[#;#H ^[#A ^[#B ^[#C ^[#D ^[#G ^[#I ^[#Z ^[#@ ^[#P ^[#L ^[#M ^[#S ^[#T ^[#X ^[#b ^[#J ^[#K
		^[?#J ^[?#K ^[#;#r ^[?69h^[#;#s ^[?69l ^[#'} ^[#'~ ^[#_@ ^[#_A ^6 ^7 ^8 ^9 ^D ^E ^H ^M ^V ^W ^c ^l ^(0 ^(B ^[!p ^[#"q
		^[#m ^[4#m ^[38;5;#m ^[4:#m ^[4h ^[4l ^[?#h ^[?#l ^[?45h ^[?1049h ^[?1049l ^[?47h ^[?1047l ^[?2026h ^[?2026l ^[?2027h
		^[88;#;#;#;#$x ^[#;#;#;#$z ^[#;#;#;#;1;#;#$v ^[#;#;#;#;#$r ^[1;1;#;#;#;#*y ^[6n ^[>#u ^[<u ^]8;;#^\ ^]8;;^\ ^]2;é#^\
		^P$qm^\ ^]4;#;red^\ ^Y ^< ^ ^[ ^]`)
	oddBytes = []string{"\r\n", "\n", "\r", "\b", "\t", "\a", "\x18", "\u0301", "\ufe0f", "\u200d", "🇯", "\xe4\xb8", "\xff", "\u009b", "^#6", "^#8"}
)

func drawOutput(t *rapid.T) []byte {
	piece := rapid.Custom(func(t *rapid.T) string {
		switch rapid.IntRange(0, 3).Draw(t, "kind") {
		case 0:
			return rapid.SampledFrom(words).Draw(t, "word")
		case 1:
			return rapid.SampledFrom(oddBytes).Draw(t, "bytes")
		}
		// rapid favours small numbers, and so the start of a list.
		text := strings.ReplaceAll(sequences[rapid.Uint32().Draw(t, "sequence")*2654435761>>8%uint32(len(sequences))], "_", " ")
		for strings.Contains(text, "#") {
			text = strings.Replace(text, "#", rapid.SampledFrom([]string{"", "1", "2", "3", "4", "6", "7", "0", "99999"}).Draw(t, "number"), 1)
		}
		return text
	})
	return expand(strings.Join(rapid.SliceOfN(piece, 10, 60).Draw(t, "output"), ""))
}

func drawSize(t *rapid.T) (width, height int) {
	return rapid.IntRange(1, 12).Draw(t, "width"), rapid.IntRange(1, 6).Draw(t, "height")
}

func checkSplit(t failer, kind Kind, width, height int, output []byte, nextSize func() int) Emulator {
	whole, split := start(t, kind, width, height, ""), start(t, kind, width, height, "")
	whole.Feed(output)
	for len(output) > 0 {
		n := min(nextSize(), len(output))
		split.Feed(output[:n])
		split.Snapshot()
		output = output[n:]
	}
	equal(t, "state", dump(split), dump(whole))
	equal(t, "replies", string(split.TakeReplies()), string(whole.TakeReplies()))
	return whole
}

func TestAnySplitGivesTheSameScreen(t *testing.T) {
	forBothKinds(t, func(t *testing.T, kind Kind) {
		rapid.Check(t, func(t *rapid.T) {
			width, height := drawSize(t)
			checkSplit(t, kind, width, height, drawOutput(t), func() int { return rapid.IntRange(1, 9).Draw(t, "size") })
		})
	})
}

func TestInvariantsHoldAcrossResizes(t *testing.T) {
	forBothKinds(t, func(t *testing.T, kind Kind) {
		rapid.Check(t, func(t *rapid.T) {
			width, height := drawSize(t)
			e := start(t, kind, width, height, "")
			for range 3 {
				first, end := e.HistoryRange()
				e.Feed(drawOutput(t))
				if laterFirst, laterEnd := e.HistoryRange(); laterFirst < first || laterEnd < end {
					t.Fatalf("history went back from %d-%d to %d-%d", first, end, laterFirst, laterEnd)
				}
				checkInvariants(t, e)
				e.Resize(drawSize(t))
				checkInvariants(t, e)
			}
		})
	})
}

// paragraphs is all the text with its wraps undone, and with each character's colour.
func paragraphs(e Emulator) string {
	var text strings.Builder
	for _, line := range slices.Concat(allHistory(e), e.Snapshot().Rows) {
		for cell := range line.Cells() {
			if index, ok := cell.Style.FG.Index(); ok && cell.Text != " " {
				fmt.Fprint(&text, index)
			}
			text.WriteString(cell.Text)
		}
		if !line.Wrapped() {
			text.WriteString("\n")
		}
	}
	lines := strings.Split(text.String(), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func TestReflowKeepsTheText(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom(slices.Concat([]string{"\r\n", "^[31m", "^[m"}, words)), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		width, height := drawSize(t)
		resized, unwrapped := start(t, Builtin, width, height, ""), start(t, Builtin, MaxWidth, 1, "")
		for range 3 {
			output := expand(strings.Join(pieces.Draw(t, "text"), "") + ".")
			resized.Feed(output)
			unwrapped.Feed(output)
			resized.Resize(drawSize(t))
			equal(t, "text", paragraphs(resized), paragraphs(unwrapped))
		}
	})
}

func FuzzFeed(f *testing.F) {
	for i, seed := range slices.Concat(sequences, oddBytes, words) {
		output := strings.NewReplacer("#", "2", "_", " ").Replace(seed)
		f.Add(expand("ab中\r\n"+output+"cd文e\u0301"), uint8(i), uint8(i*7), uint8(i))
	}
	f.Fuzz(func(t *testing.T, output []byte, size, nextSize, step uint8) {
		output = output[:min(len(output), 2048)]
		for _, kind := range []Kind{Builtin, VT10x} {
			e := checkSplit(t, kind, 1+int(size%16), 1+int(size/32), output, func() int { return 1 + int(step%16) })
			checkInvariants(t, e)
			e.Resize(1+int(nextSize%16), 1+int(nextSize/32))
			e.Feed(output)
			checkInvariants(t, e)
		}
	})
}

func TestREPBetweenSideMarginsIsTheSameAsWritingAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := drawSize(t)
		number := func(most int) int { return rapid.IntRange(1, most).Draw(t, "number") }
		before := fmt.Sprintf("%s^<^[64\"p..^[?69h^[%d;%ds^[%d;%dH.",
			drawOutput(t), number(width), number(width+1), number(height), number(width))
		char, count := rapid.SampledFrom([]string{"a", "é", "中"}).Draw(t, "char"), number(3*width*height)
		repeated := start(t, Builtin, width, height, fmt.Sprintf("%s%s^[%db\u0301", before, char, count))
		written := start(t, Builtin, width, height, before+strings.Repeat(char, count+1)+"\u0301")
		// A long REP leaves rows out of scrollback, so only the screens are alike.
		equal(t, "screen", picture(repeated.Snapshot().Rows), picture(written.Snapshot().Rows))
		equal(t, "cursor", repeated.Snapshot().Cursor, written.Snapshot().Cursor)
	})
}

func TestREPIsTheSameAsWritingAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := drawSize(t)
		before := string(drawOutput(t)) + "^<^(B\x0f."
		char, count := rapid.SampledFrom([]string{"a", "é", "中"}).Draw(t, "char"), rapid.IntRange(1, width).Draw(t, "count")
		repeated := start(t, Builtin, width, height, fmt.Sprintf("%s%s^[%db\u0301", before, char, count))
		written := start(t, Builtin, width, height, before+strings.Repeat(char, count+1)+"\u0301")
		equal(t, "state", dump(repeated), dump(written))
	})
}
