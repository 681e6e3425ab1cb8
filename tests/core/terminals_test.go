package core

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// asks prints what its terminal answers to two queries, and then the keys that it gets, with ^ for Escape.
const asks = `stty raw -echo; printf '\033[>1u\033[>4;2mREADY %s \033[?u\033[c' "$TERM,$COLORTERM"; exec stdbuf -o0 tr '\033\r' '^$'`

func TestEachTerminalSetsItsVariablesAnswersAndKeysTogether(t *testing.T) {
	s := start(t)
	for terminal, want := range map[string]string{
		"xterm":  "xterm-256color,truecolor ^[?1u^[?64;6;9;15;21;22;28;52c^[13;2u",
		"modern": "xterm-256color,truecolor ^[?1u^[?64;4;6;9;15;21;22;28;52c^[13;2u",
		"basic":  "xterm-256color, ^[?62;22c$",
		"silent": "xterm-256color,truecolor ^[13;2u",
	} {
		s.Script(asks, args{"terminal": terminal})
		s.Sees("READY")
		s.Press("shift+enter")
		s.Sees(want)
		equal(t, s.Screen(), "READY "+want)
		s.OK("close_session", nil)
	}
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "terminal": "kitty"}, "modern")
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "terminal": "modern", "emulator": "vt10x"}, "builtin")
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "reply_delay": -1}, "reply_delay")
}

func TestABasicTerminalHidesTheServersOwnColorterm(t *testing.T) {
	s := harness.StartWith(t, harness.Options{Env: []string{"COLORTERM=24bit"}})
	equal(t, s.Finished(`echo "[${COLORTERM-unset}]"`, args{"terminal": "basic"}), "[unset]")
}

// timesReplies says for each key how many tenths of a second the answer to a query took.
const timesReplies = `stty raw -echo; echo READY; while read -rn1; do
	from=${EPOCHREALTIME/./}; printf '\033[6n'; read -rdR; printf 'took %d.' $(((${EPOCHREALTIME/./} - from + 5000) / 100000)); done`

func TestALateReplyComesInTheProgramsTime(t *testing.T) {
	testenv.VirtualClock(t)
	s := start(t)
	s.Script(timesReplies, args{"reply_delay": 120, "clock": "virtual"})
	s.Type("a")
	s.OK("advance_clock", args{"seconds": 119})
	equal(t, s.Screen(), "READY")
	s.OK("advance_clock", args{"seconds": 60})
	holds(t, s.Screen(), "took 1200.")
	s.Type("b")
	s.OK("expect_text", args{"pattern": `took 1200\.took 1200\.`, "timeout": 200})
}

func TestALateReplyIsPartOfTheReactionIfItIsDueInTime(t *testing.T) {
	s := start(t)
	s.Script(timesReplies, args{"reply_delay": 0.2, "settle_time": 5})
	s.Sees("READY")
	s.Has(s.Type("a"), args{"settled": true})
	if screen := s.Screen(); !strings.Contains(screen, "took") || strings.Contains(screen, "took 0.") || strings.Contains(screen, "took 1.") {
		t.Errorf("the screen is %q", screen)
	}
	s.OK("close_session", nil)

	s.Script(timesReplies, args{"reply_delay": 0.3, "settle_time": 0})
	s.Sees("READY")
	s.Type("a")
	s.Sees("took")
}

// twoColours is a PNG with a red left half and a blue right half.
func twoColours(t *testing.T) string {
	picture := image.NewRGBA(image.Rect(0, 0, 160, 64))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{0, 0, 255, 255}), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, 80, 64), image.NewUniform(color.RGBA{255, 0, 0, 255}), image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestChafaShowsAPictureByEitherProtocol(t *testing.T) {
	testenv.Program(t, "chafa")
	s := start(t)
	s.Write("halves.png", twoColours(t))
	for _, protocol := range []string{"kitty", "sixel"} {
		s.Script("echo above; chafa --polite on --stretch -s 20x3 -f "+protocol+" halves.png; echo below; read", args{"terminal": "modern"})
		s.Sees("below")
		images := s.OK("get_status", nil).Objects("images")
		equal(t, len(images), 1)
		s.Has(images[0], args{"protocol": protocol, "row": 1, "col": 0, "width": 20, "height": 3})
		holds(t, s.OK("capture_screen", args{"view": "screen"}).String("view"), "rows 1-3 cols 0-19")
		s.OK("export_session", args{"path": protocol + ".png"})
		shot, err := png.Decode(strings.NewReader(s.Read(protocol + ".png")))
		if err != nil {
			t.Fatal(err)
		}
		leftRed, _, leftBlue, _ := shot.At(60, 60).RGBA()
		rightRed, _, rightBlue, _ := shot.At(160, 60).RGBA()
		equal(t, leftRed > 0xe000 && leftBlue < 0x2000 && rightRed < 0x2000 && rightBlue > 0xe000, true)
		s.OK("close_session", nil)
	}
}

func TestAPictureAloneIsSomethingDrawn(t *testing.T) {
	s := start(t)
	s.Script(`stty raw -echo; for pixel in /wAA AAD/; do printf '\033_Ga=T,i=1,q=2,C=1,f=24,s=1,v=1;%s\033\\' $pixel; read -rn1; done`,
		args{"terminal": "modern"})
	s.Has(s.OK("assert_contains", args{"text": "Error", "absent": true}), args{"passed": true})
	s.Has(s.OK("assert_snapshot", args{"path": "a.snap", "styles": true, "update": true}), args{"passed": true})
	s.Type("n")
	holds(t, s.OK("assert_snapshot", args{"path": "a.snap", "styles": true}).String("diff"), "pictures\n- rows 0-0 cols 0-0")
}
