package tools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
)

// This file keeps a test's snapshots from their files until it has passed, and keeps the tests of a run from writing
// different screens to one file. Either would make an update green, and the next run red.

// heldSnapshots is what a test has done to snapshots since it last passed or failed.
type heldSnapshots struct {
	sync.Mutex
	draft   snapfile.Draft
	updates []update
	// rewrites has the files that a step asked to write itself. Those are written at once, for its other programs to see.
	rewrites []rewrite
}

// rewrite is a file that goes back to what it was if the test fails.
type rewrite struct {
	path    string
	restore func()
}

// update is a step that has found a file right in a run that updates them, or has drafted it.
type update struct {
	// name is the path as the step gave it.
	path, name, source string
	// compare compares the step's screen with the file as it is now.
	compare func() (snapfile.Outcome, error)
}

func (h *heldSnapshots) copyOfDraft() snapfile.Draft {
	h.Lock()
	defer h.Unlock()
	return maps.Clone(h.draft)
}

// updater gives the step of this test that has updated a file for the run, if there is one.
func (h *heldSnapshots) updater(path string) (source string, found bool) {
	h.Lock()
	defer h.Unlock()
	i := slices.IndexFunc(h.updates, func(u update) bool { return u.path == path })
	if i < 0 {
		return "", false
	}
	return h.updates[i].source, true
}

// SnapshotError is why the snapshot of a step could not be written.
type SnapshotError struct {
	// Source is the step's.
	Source string
	error
}

func (e *SnapshotError) Unwrap() error { return e.error }

func clash(path, owner, diff string) error {
	return fault.Assertion.Errorf("this update took %s from another screen, in %s; give each screen a path of its own, or mask what varies\n%s",
		path, owner, diff)
}

// Pass writes the snapshots of a test that has passed, and gives their paths. It writes none if one of them would
// replace what another test of the run has written.
func (t *Test) Pass() (written []string, err error) {
	h, settings := &t.snapshots, t.settingsNow()
	h.Lock()
	defer h.Unlock()
	if len(h.updates)+len(h.rewrites) == 0 {
		return nil, nil
	}
	err = cmp.Or(settings.Ledger, &snapfile.Ledger{}).Change(func(earlier []snapfile.Entry) (added []snapfile.Entry, err error) {
		if err := h.yieldToOwners(earlier, settings); err != nil {
			return nil, err
		}
		for _, r := range h.rewrites {
			written, added = append(written, r.path), append(added, snapfile.Entry{Path: snapfile.Identity(r.path), Written: true})
		}
		h.rewrites = nil
		for _, u := range h.updates {
			entry := snapfile.Entry{
				Path: snapfile.Identity(u.path), Owner: describeStep(settings.Name, u.source), OwnerID: settings.ID, Attempt: settings.Attempt,
			}
			if entry.Written, err = h.draft.Save(u.path); err != nil {
				return added, &SnapshotError{u.source, fault.IOError.Errorf("%w", err)}
			}
			if added = append(added, entry); entry.Written {
				written = append(written, u.path)
			}
		}
		return added, nil
	})
	h.discard()
	return written, err
}

// yieldToOwners drops the drafts of files that other tests of the run have taken. Their screens must be the same.
func (h *heldSnapshots) yieldToOwners(earlier []snapfile.Entry, settings TestSettings) error {
	for _, u := range h.updates {
		owner := ownerOf(earlier, u.path, settings)
		if owner == "" {
			continue
		}
		if outcome, err := u.compare(); err != nil || !outcome.Passed {
			return &SnapshotError{u.source, cmp.Or(err, clash(u.name, owner, outcome.Diff))}
		}
		delete(h.draft, u.path)
	}
	return nil
}

// Fail leaves the snapshot files as they were, for a test that has failed, was meant to, or was skipped.
func (t *Test) Fail() {
	t.snapshots.Lock()
	defer t.snapshots.Unlock()
	t.snapshots.discard()
}

func (h *heldSnapshots) discard() {
	for _, r := range slices.Backward(h.rewrites) {
		r.restore()
	}
	h.draft, h.updates, h.rewrites = nil, nil, nil
}

// ownerOf describes the test that a file is from, or is "". A test that runs again, as in a runner's watch mode, begins
// a new run as far as that file goes.
func ownerOf(entries []snapfile.Entry, path string, test TestSettings) string {
	identity := snapfile.Identity(path)
	for _, entry := range slices.Backward(entries) {
		switch {
		case entry.Path != identity || entry.Owner == "":
		case test.ID != "" && entry.OwnerID == test.ID && entry.Attempt != test.Attempt:
			return ""
		default:
			return entry.Owner
		}
	}
	return ""
}

func describeStep(test, source string) string {
	if test == "" {
		return cmp.Or(source, "another test")
	}
	return fmt.Sprintf("%q at %s", test, source)
}
