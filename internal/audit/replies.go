package audit

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file has the checks of a terminal that answers queries late, or never.

// These are the program's time.
const (
	replyPatience = 3 * time.Second
	// lateReplyDelay is that of a slow connection. A program that waits a second for its answer gets it.
	lateReplyDelay = 900 * time.Millisecond
)

// replyText matches the answers to the usual queries, once their ESC is gone: colours, attributes, the cursor's
// position, the keyboard's flags, modes, and the terminal's version.
const replyText = `rgb:[0-9a-f]{2,4}/[0-9a-f]{2}|\?\d+(;\d+)+c|\[>\d+(;\d+)+c|\[\d+;\d+R|\[\?\d+u|\d+;\d\$y|P>\|`

// asksTerminal says whether a program has written, since the last input, anything that a terminal answers.
func asksTerminal(p *trial.Program) bool {
	terminal, _ := screen.New(screen.Builtin, trial.Width, trial.Height)
	output, _ := p.RawOutput(p.OutputSinceInput().Bytes)
	terminal.Feed(output)
	return len(terminal.TakeReplies()) > 0
}

// afterLaunch launches the program, and leaves it alone for long enough to give up on any answer.
func (a *auditor) afterLaunch() scenariofile.File {
	return extended(a.route.upTo(a.tour[0].step), trial.Step(trial.Wait(replyPatience)))
}

func (a *auditor) checkSilentTerminal(ctx context.Context) error {
	if !a.asks {
		return nil
	}
	silent := calls.LaunchTUI{Terminal: "silent"}
	started, err := a.route.try(ctx, relaunched(a.afterLaunch(), silent))
	if err != nil {
		return err
	}
	for _, test := range [...]struct {
		failure string
		steps   []scenariofile.Step
	}{
		{"does not draw its screen", a.stepsForDrawing(started)},
		{"does not take its first key", a.stepsForFirstKey()},
	} {
		if test.steps == nil {
			continue
		}
		file := extended(a.afterLaunch(), test.steps...)
		c, err := a.route.compare(ctx, file, silent)
		if err != nil {
			return err
		}
		if c.differs {
			a.found = append(a.found, Flaw{
				Message: fmt.Sprintf("On a terminal that answers no query, the program %s within %v s.",
					cmp.Or(c.changed.ending, test.failure), replyPatience.Seconds()),
				Pictures: c.pictures("Without answers"), Scenario: relaunched(file, silent),
			})
			break
		}
	}
	return nil
}

// stepsForDrawing gives a check for what is missing from a screen, or nil if most of what it usually shows is there.
func (a *auditor) stepsForDrawing(started attempt) []scenariofile.Step {
	shown, usual := started.screen().Text(), trial.Words(a.tour[0].screen.Text())
	missing := slices.DeleteFunc(slices.Clone(usual), func(word string) bool { return strings.Contains(shown, word) })
	switch {
	case 2*len(missing) > len(usual):
		// Several words, since one may be there only by chance.
		const mostWords = 5
		pattern := strings.Join(missing[:min(len(missing), mostWords)], "|")
		return []scenariofile.Step{trial.Step(calls.WaitFor{Text: &pattern, Timeout: trial.AtOnce()})}
	case strings.TrimSpace(shown) == "" || started.ending != "":
		return []scenariofile.Step{trial.Step(calls.WaitFor{Text: new(`\S`), Timeout: trial.AtOnce()})}
	}
	return nil
}

// stepsForFirstKey gives the route up to its first key that changes some text, and a check that it does. It may be nil.
func (a *auditor) stepsForFirstKey() []scenariofile.Step {
	for i := 1; i < len(a.tour); i++ {
		step := a.tour[i].step
		if a.route.file.Steps[step].Tool == calls.SendKeysTool && a.tour[i].screen.Text() != a.tour[i-1].screen.Text() {
			reacts := calls.ExpectText{Pattern: `\S`, NewOnly: true, Timeout: new(replyPatience.Seconds())}
			return append(slices.Clone(a.route.file.Steps[a.tour[0].step+1:step+1]), trial.Step(reacts))
		}
	}
	return nil
}

func (a *auditor) checkLateReply(ctx context.Context) error {
	if !a.asks {
		return nil
	}
	late := calls.LaunchTUI{ReplyDelay: lateReplyDelay.Seconds()}
	note := func(file scenariofile.File, c comparison, effect string) {
		a.found = append(a.found, Flaw{
			Message:  fmt.Sprintf("When the terminal's answers come %v s late, %s.", lateReplyDelay.Seconds(), effect),
			Pictures: c.pictures("With late answers"), Scenario: relaunched(file, late),
		})
	}
	file := extended(a.afterLaunch(), trial.Step(calls.WaitFor{Absent: new(replyText), Timeout: trial.AtOnce()}))
	c, err := a.route.compare(ctx, file, late)
	if err != nil {
		return err
	}
	if shown := regexp.MustCompile(`\S*(?:` + replyText + `)\S*`).FindString(c.changed.screen().Text()); c.differs &&
		shown != "" {
		note(file, c, fmt.Sprintf("they are shown as text: %q", plain.Clip(shown, 60)))
		return nil
	}
	if c.differs && c.changed.ending != "" {
		note(file, c, "the program "+c.changed.ending)
		return nil
	}
	row, usual, err := a.disturbedRow(ctx, c.changed.screen())
	if row >= 0 {
		c.usual = usual
		text := usual.screen().Rows[row].Text()
		// A row's text must be followed by blanks, or what was typed into it would not count.
		text += strings.Repeat(" ", max(usual.screen().Width-displaywidth.String(text), 0))
		isIntact := calls.AssertAtPosition{Text: text, Row: row, Timeout: trial.AtOnce()}
		note(extended(a.afterLaunch(), trial.LiteralStep(isIntact)), c,
			fmt.Sprintf("they act as keys: row %d shows %q, and not %q", row,
				plain.Clip(strings.TrimSpace(c.changed.screen().Rows[row].Text()), 60), plain.Clip(strings.TrimSpace(text), 60)))
	}
	return err
}

// disturbedRow finds a row that late answers have changed, though it is the same with prompt answers and with none.
// It gives -1 if there is none, or if the screen changes by itself.
func (a *auditor) disturbedRow(ctx context.Context, late *screen.Snapshot) (row int, usual attempt, err error) {
	if late.Text() == a.tour[0].screen.Text() {
		return -1, usual, nil
	}
	file := extended(a.afterLaunch(), trial.Step(trial.Wait(lateReplyDelay)))
	if usual, err = a.route.try(ctx, file); err != nil {
		return -1, usual, err
	}
	silent, err := a.route.try(ctx, relaunched(file, calls.LaunchTUI{Terminal: "silent"}))
	movesByItself := usual.screens[0].Text() != usual.screen().Text()
	if err != nil || movesByItself || usual.ending+silent.ending != "" {
		return -1, usual, err
	}
	for row, line := range usual.screen().Rows {
		isSteady := line.Text() == silent.screen().Rows[row].Text() && line.Text() == a.tour[0].screen.Rows[row].Text()
		if isSteady && line.Text() != late.Rows[row].Text() {
			return row, usual, nil
		}
	}
	return -1, usual, nil
}
