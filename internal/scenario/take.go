package scenario

import (
	"context"
	"errors"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// take makes one step, and notes if that fails the test.
func (r *run) take(ctx context.Context, index int) (result tools.Result) {
	s := r.steps[index]
	arguments, err := r.argumentsOf(s, r.vars)
	if err == nil {
		result, err = r.call(ctx, s, arguments)
	}
	concerned := r.follow(index, s, result)
	if err != nil {
		r.fail(index, result, concerned, err.Error())
	} else if objection := s.objection(result, r.vars); objection != "" {
		r.fail(index, result, concerned, objection)
	}
	r.judgeClosed(ctx)
	return result
}

func (r *run) call(ctx context.Context, s *step, arguments rawjson.Object) (tools.Result, error) {
	if s.own != nil {
		result := ownResult(s.own.take(r, ctx, s, arguments))
		r.judge.Record(nil, record.Call{
			Tool: s.tool.Name, Arguments: arguments.Raw(), Result: result.JSON, Failed: !result.Held, Source: s.at.String(),
		})
		return result, nil
	}
	step := tools.Step{
		Request: tools.Request{Dir: r.workDir, Env: r.environment}, Source: s.at.String(), Intent: s.intent(),
		Accepts: func(result tools.Result) bool { return s.objection(result, r.vars) == "" },
	}
	if s.tool.Name == calls.AssertSnapshotTool {
		if s.arguments.isSet("update") && !r.comparesLater(s) {
			return tools.Result{}, errors.New("update: true accepts any screen, and no later step compares with this file; " +
				"remove it, and write the file with --update")
		}
		step.Dir, arguments = s.at.file.dir, r.snapshotArguments(s, arguments)
	}
	step.Arguments = arguments.Raw()
	return r.judge.Call(ctx, s.tool, step)
}

func (r *run) snapshotArguments(s *step, arguments rawjson.Object) rawjson.Object {
	if masks := r.judge.OwnSecrets.Masks(); len(masks) > 0 {
		arguments = arguments.With(rawjson.NewMember("mask", append(rawjson.Get[[]string](arguments, "mask"), masks...)))
	}
	// An update would change the result that the step wants.
	if len(s.want.items) > 0 && !arguments.Has("update") {
		arguments = arguments.With(rawjson.NewMember("update", false))
	}
	return arguments
}

// comparesLater says whether a snapshot is taken to see if the screen comes back to it.
func (r *run) comparesLater(taken *step) bool {
	pathOf := func(s *step) string { return session.Resolve(s.at.file.dir, r.vars.expand(s.arguments.member("path"))) }
	return slices.ContainsFunc(r.steps[slices.Index(r.steps, taken):], func(s *step) bool {
		return s.tool.Name == calls.AssertSnapshotTool && !s.arguments.isSet("update") && pathOf(s) == pathOf(taken)
	})
}
