package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// claims keep the steps that name one snapshot file from overwriting each other in an update.
type claims struct {
	mutex  sync.Mutex
	byPath map[string]*claim
}

// claim is held while its file may be written.
type claim struct {
	sync.Mutex
	// owner describes the first step whose screen the file matched or was written from, or is "".
	owner string
}

func (c *claims) on(path string) *claim {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byPath == nil {
		c.byPath = map[string]*claim{}
	}
	if c.byPath[path] == nil {
		c.byPath[path] = &claim{}
	}
	return c.byPath[path]
}

func (r *run) assertSnapshot(ctx context.Context, s *step, arguments rawjson.Object) (tools.Result, error) {
	if r.version > 1 && s.arguments.isSet("update") && !r.comparesLater(s) {
		return tools.Result{}, errors.New("update: true accepts any screen, and no later step compares with this file; remove it, and write the file with --update")
	}
	if masks := r.outcome.secrets.masks(); len(masks) > 0 {
		arguments = arguments.With(rawjson.NewMember("mask", append(rawjson.Get[[]string](arguments, "mask"), masks...)))
	}
	path, updated := session.Resolve(s.at.file.dir, arguments.Text("path")), false
	call := func(arguments rawjson.Object) (tools.Result, error) {
		result, err := s.tool.Call(ctx, r.sessions, tools.Request{Dir: s.at.file.dir, Env: r.environment, Arguments: arguments.Raw()})
		if updated = rawjson.Get[bool](rawjson.ObjectOf(result.JSON), "updated"); updated {
			r.outcome.Updated = append(r.outcome.Updated, r.outcome.secrets.hide(path))
		}
		return result, err
	}
	// A step that wants a difference would lose it, and one that says update writes the file in any run.
	if !r.Update || len(s.want.items) > 0 || s.arguments.isSet("update") {
		return call(arguments)
	}
	updating, claim := arguments.With(rawjson.NewMember("update", true)), r.claims.on(identityOf(path))
	claim.Lock()
	owner := claim.owner
	if owner == "" {
		defer claim.Unlock()
		result, err := call(updating)
		if result.Held {
			claim.owner = fmt.Sprintf("%q at %s", r.Title(), s.at)
		}
		return result, err
	}
	claim.Unlock()
	clash := fmt.Sprintf("this update took %s from another screen, in %s; give each screen a path of its own, or mask what varies", arguments.Text("path"), owner)
	if r.version == 1 {
		result, err := call(updating)
		if updated {
			r.warn(s.at, "version 2 would fail here: "+clash)
		}
		return result, err
	}
	result, err := call(arguments)
	if diff := rawjson.ObjectOf(result.JSON).Text("diff"); diff != "" {
		err = fmt.Errorf("%s\n%s", clash, diff)
	}
	return result, err
}

// comparesLater says whether a snapshot is taken to see if the screen comes back to it.
func (r *run) comparesLater(taken *step) bool {
	pathOf := func(s *step) string { return session.Resolve(s.at.file.dir, r.vars.expand(s.arguments.member("path"))) }
	return slices.ContainsFunc(r.steps[slices.Index(r.steps, taken):], func(s *step) bool {
		return s.tool.Name == snapshotTool && !s.arguments.isSet("update") && pathOf(s) == pathOf(taken)
	})
}
