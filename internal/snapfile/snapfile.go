// Package snapfile compares a screen with a snapshot file, and writes such files.
// docs/internals/snapshots.md gives the format.
package snapfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const maxFileSize = 64 << 20

// Options say what to compare, and what to do about a difference.
type Options struct {
	match.Scope
	Styles bool // compare and store styles too
	Update bool // write the file if it is missing or differs
	// Draft, unless it is nil, takes what would be written.
	Draft Draft
}

// ErrAllMasked is for a screen of whose text the masks and hidden areas leave nothing.
var ErrAllMasked = fault.InvalidArgument.Errorf("the masks and hidden areas cover all text on the screen, so nothing is left to compare")

// Outcome is the result of a comparison that could be made.
type Outcome struct {
	Passed, Updated bool
	Diff            string // "" on a pass
	Missing         bool   // there is no file, so no other screen would pass

	want, got *Picture // set if they differ
}

// Check compares the screen with the file at path. A file that cannot be read as a snapshot is an error, and is never
// replaced unless it is empty. So is an area that is not on the screen.
func Check(path string, snap *screen.Snapshot, options Options) (Outcome, error) {
	got, err := Capture(snap, options.Scope, options.Styles)
	if err != nil {
		return Outcome{}, err
	}
	if got.isBlank() {
		if whole, err := Capture(snap, match.Scope{Area: options.Area}, false); err == nil && !whole.isBlank() {
			return Outcome{}, ErrAllMasked
		}
	}
	text, err := options.Draft.read(path)
	missing := errors.Is(err, fs.ErrNotExist)
	var difference string
	var want *Picture
	switch {
	case missing:
		difference = fmt.Sprintf("there is no snapshot at %s; run with update to write it", path)
	case err != nil:
		return Outcome{}, err
	case options.Update && strings.TrimSpace(text) == "":
	default:
		if want, err = parse(text); err != nil {
			return Outcome{}, fmt.Errorf("%s %w", path, err)
		}
		if difference = compare(want, got, options.Masks); difference == "" {
			return Outcome{Passed: true}, nil
		}
	}
	if !options.Update {
		return Outcome{Diff: difference, Missing: missing, want: want, got: got}, nil
	}
	if err := options.Draft.write(path, got.format()); err != nil {
		return Outcome{}, err
	}
	return Outcome{Passed: true, Updated: true}, nil
}

func (p *Picture) isBlank() bool {
	return len(p.images) == 0 && !slices.ContainsFunc(p.rows, func(r row) bool { return r.wholeText() != "" })
}

func write(path string, data []byte) error {
	if len(data) > maxFileSize {
		return fmt.Errorf("the snapshot for %s would pass the limit of %d MiB; leave out styles", path, maxFileSize>>20)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return files.Write(path, data, 0o666)
}
