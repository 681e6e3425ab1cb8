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
}

// update is a step that has found a file right, or has drafted it.
type update struct {
	// name is the path as the step gave it.
	path, name, source string
	// shared says that the run asked for it, so that other tests' screens must agree. A step can also ask by itself.
	shared bool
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
	i := slices.IndexFunc(h.updates, func(u update) bool { return u.shared && u.path == path })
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
	settings, draft, updates := t.takeSnapshots()
	if len(updates) == 0 {
		return nil, nil
	}
	err = cmp.Or(settings.Ledger, &snapfile.Ledger{}).Change(func(earlier []snapfile.Entry) (added []snapfile.Entry, err error) {
		for _, u := range updates {
			if owner := ownerOf(earlier, u.path, settings.ID); u.shared && owner != "" {
				if outcome, err := u.compare(); err != nil || !outcome.Passed {
					return nil, &SnapshotError{u.source, cmp.Or(err, clash(u.name, owner, outcome.Diff))}
				}
				delete(draft, u.path)
			}
		}
		for _, u := range updates {
			entry := snapfile.Entry{Path: snapfile.Identity(u.path)}
			if entry.Written, err = draft.Save(u.path); err != nil {
				return added, &SnapshotError{u.source, fault.IOError.Errorf("%w", err)}
			}
			if entry.Written {
				written = append(written, u.path)
			}
			if u.shared {
				entry.Owner, entry.OwnerID = describeStep(settings.Name, u.source), settings.ID
			}
			added = append(added, entry)
		}
		return added, nil
	})
	return written, err
}

// Fail forgets the snapshots of a test that has failed, was meant to, or was skipped.
func (t *Test) Fail() { t.takeSnapshots() }

func (t *Test) takeSnapshots() (TestSettings, snapfile.Draft, []update) {
	h := &t.snapshots
	h.Lock()
	defer h.Unlock()
	draft, updates := h.draft, h.updates
	h.draft, h.updates = nil, nil
	return t.settingsNow(), draft, updates
}

// ownerOf describes the test that a file is from, or is "". A test that runs again, as in a runner's watch mode, begins
// a new run as far as that file goes.
func ownerOf(entries []snapfile.Entry, path, testID string) string {
	identity := snapfile.Identity(path)
	for _, entry := range slices.Backward(entries) {
		switch {
		case entry.Path != identity || entry.Owner == "":
		case testID != "" && entry.OwnerID == testID:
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
