package scenario

import (
	"bytes"
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

var errBlank = errors.New("the screen is blank, so anything is absent from it; if it should be, use wait_for: {absent: '" + scenariofile.AnyText + "'}")

// seeksOnlyAbsence says that a program could pass the step by showing nothing, or by quitting.
func (s *step) seeksOnlyAbsence(arguments rawjson.Object) bool {
	if s.tool.Name == findTool {
		return s.wants("matches") && len(s.want.partsOf("matches")) == 0
	}
	return scenariofile.SeeksOnlyAbsence(s.tool.Name, arguments) && !s.wantsFailure() && !s.wants("outcome")
}

// confirmAbsence repeats a call until it holds for a screen that shows something. A screen is also blank before the
// program's first frame, and between two. If the program has ended, judgeEndings decides.
func (r *run) confirmAbsence(ctx context.Context, s *step, arguments rawjson.Object, p *program, call func() (tools.Result, error)) (tools.Result, error) {
	readsHistory := s.tool.Name == "assert_contains" && (rawjson.Get[bool](arguments, "scrollback") ||
		!rawjson.Get[bool](arguments, "use_buffer") && (arguments.Has("use_buffer") || p.Spec.Mode == session.Stream))
	shows := func(snapshot *screen.Snapshot) bool { return strings.TrimSpace(snapshot.Text()) != "" }
	hasWritten := func() bool {
		stream, _ := p.StreamText(math.MaxInt32)
		return len(bytes.TrimSpace(stream)) > 0
	}
	timeout, _ := timeoutOf(arguments, p.Spec.Timeout)
	// A screen that never rests gets this many looks.
	const enough = 3
	for end, tries := time.Now().Add(timeout), 1; ; tries++ {
		last, outcome, _ := p.Await(ctx, session.Wait{Timeout: max(time.Until(end), 0), Holds: func(seen session.Observation) (bool, time.Duration) {
			return seen.Ended || shows(seen.Screen) || readsHistory && hasWritten(), 0
		}})
		result, err := call()
		// A screen that changed meanwhile may have been blank just when the call looked. stable sees to that itself.
		switch now, late := p.Screen(), !time.Now().Before(end); {
		case err != nil || s.judge(result, r.vars) != "" || last.Ended || readsHistory && outcome == session.Found:
			return result, err
		case shows(now) && (now == last.Screen || arguments.Has("stable") || late || tries >= enough):
			return result, nil
		case late || outcome != session.Found:
			return result, errBlank
		}
	}
}
