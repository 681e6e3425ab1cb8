package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
)

// Files are looked at, and not watched through the kernel, which hears nothing of a folder that is mounted into a
// container or from another machine.
const watchInterval = 100 * time.Millisecond

// fileStates has a value for each file, which changes when the file does.
type fileStates map[string]fileState

type fileState struct {
	size    int64
	changed int64
}

// changesSince lists the files that are new, different or gone.
func (now fileStates) changesSince(before fileStates) []string {
	changed := slices.Concat(slices.Collect(maps.Keys(now)), slices.Collect(maps.Keys(before)))
	changed = slices.DeleteFunc(changed, func(path string) bool { return now[path] == before[path] })
	slices.Sort(changed)
	return slices.Compact(changed)
}

// lookAt goes into folders. It leaves out what is hidden there, what tools generate, and the run's own outputs.
func (f *testFlags) lookAt(paths []string) fileStates {
	states, outputs := fileStates{}, map[string]bool{}
	for _, output := range []string{f.TraceFolder, f.junit, f.html} {
		outputs[snapfile.Identity(output)] = output != ""
	}
	seen := map[string]bool{}
	var look func(path string)
	look = func(path string) {
		info, err := os.Stat(path)
		if err != nil || outputs[path] || seen[path] {
			return
		}
		if seen[path] = true; !info.IsDir() {
			states[path] = fileState{info.Size(), info.ModTime().UnixNano()}
			return
		}
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			name, inner := entry.Name(), filepath.Join(path, entry.Name())
			if entry.Type()&fs.ModeSymlink != 0 {
				inner = snapfile.Identity(inner)
			}
			if !strings.HasPrefix(name, ".") && name != "node_modules" && name != "__pycache__" {
				look(inner)
			}
		}
	}
	for _, path := range paths {
		look(snapfile.Identity(path))
	}
	return states
}

// watch is --watch. It runs the tests whenever something has changed, until it is interrupted.
func (f *testFlags) watch(ctx context.Context, command *cobra.Command, paths []string) error {
	for _, path := range f.watchPaths {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("--watch-path: %w", err)
		}
	}
	var inputs, changedInLastRun []string
	for {
		before := f.lookAt(slices.Concat(paths, f.watchPaths, inputs))
		err := f.runOnce(ctx, command, paths)
		if ctx.Err() != nil {
			return exitInterrupted
		}
		if _, told := errors.AsType[exitStatus](err); err != nil && !told {
			complain(command, err.Error())
		}
		// A file with a mistake does not say what it includes, so what earlier runs read is still watched.
		inputs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(inputs, f.sources))))
		watched := slices.Concat(paths, f.watchPaths, inputs, f.SnapshotFiles())
		after, sources := f.lookAt(watched), f.lookAt(slices.Concat(f.watchPaths, inputs))
		changedInRun := after.changesSince(before)
		// Tests write files too. What counts is a source that was there, and that did not also change in the run before.
		changed := slices.DeleteFunc(slices.Clone(changedInRun), func(path string) bool {
			return sources[path] == fileState{} || before[path] == fileState{} || slices.Contains(changedInLastRun, path)
		})
		if changedInLastRun = changedInRun; len(changed) == 0 {
			fmt.Fprintln(command.ErrOrStderr(), "waiting for a change; press Ctrl+C to quit")
			if changed = f.awaitChange(ctx, watched, after); ctx.Err() != nil {
				return exitInterrupted
			}
		}
		fmt.Fprintf(command.ErrOrStderr(), "\n%s has changed\n", plain.Line(filepath.Base(changed[0])))
	}
}

// awaitChange returns once the files have changed and then stayed as they are for a moment, as they do after a build.
func (f *testFlags) awaitChange(ctx context.Context, paths []string, before fileStates) []string {
	for last, pause := before, watchInterval; ; {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil
		}
		begun := time.Now()
		now := f.lookAt(paths)
		if changed := now.changesSince(before); len(changed) > 0 && maps.Equal(now, last) {
			return changed
		}
		// A large tree is looked at less often.
		last, pause = now, max(watchInterval, 10*time.Since(begun))
	}
}
