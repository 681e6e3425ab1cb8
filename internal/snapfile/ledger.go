package snapfile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// Ledger is what the tests of one run have done with snapshot files. The zero value is kept in memory.
type Ledger struct {
	// File, if set, keeps it there instead, for a run whose tests are in several processes. It lasts only for the run.
	File string

	mutex   sync.Mutex
	entries []Entry
}

// Entry is one use of a snapshot file.
type Entry struct {
	// Path has no links in it; see Identity.
	Path string `json:"path"`
	// Owner describes a test that an update has found the file right for, or has written it from. It is "" for a comparison.
	Owner string `json:"owner,omitempty"`
	// OwnerID and Attempt are given by a runner that may run a test again.
	OwnerID string `json:"owner_id,omitempty"`
	Attempt string `json:"attempt,omitempty"`
	Written bool   `json:"written,omitempty"`
}

// Identity is the same for all paths to one file, also if that does not exist yet.
func Identity(path string) string {
	path, _ = filepath.Abs(path)
	if real, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return real
	}
	return filepath.Join(Identity(filepath.Dir(path)), filepath.Base(path))
}

// NoteUse says that a test has named a file.
func (l *Ledger) NoteUse(path string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.add([]Entry{{Path: Identity(path)}})
}

// Change gives decide the entries so far and adds those that it returns, with no other change in between.
func (l *Ledger) Change(decide func(earlier []Entry) ([]Entry, error)) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.File != "" {
		release, err := host.Lock(context.Background(), l.File, nil)
		if err != nil {
			return err
		}
		defer release()
	}
	earlier, err := l.read()
	if err != nil {
		return err
	}
	added, err := decide(earlier)
	return errors.Join(err, l.add(added))
}

// add needs no lock on the file, since it appends in one write.
func (l *Ledger) add(entries []Entry) error {
	if l.File == "" {
		l.entries = append(l.entries, entries...)
		return nil
	}
	var lines []byte
	for _, entry := range entries {
		lines = append(append(lines, rawjson.Encode(entry)...), '\n')
	}
	file, err := os.OpenFile(l.File, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

func (l *Ledger) read() (entries []Entry, err error) {
	if l.File == "" {
		return l.entries, nil
	}
	lines, err := os.ReadFile(l.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(lines) {
		// The last line may be one that another process is still adding.
		if entry := (Entry{}); json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Paths lists the files that tests have named, for a ledger in memory.
func (l *Ledger) Paths() (paths []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, entry := range l.entries {
		paths = append(paths, entry.Path)
	}
	return paths
}

// Summary is what a run did to the snapshots. Its lists are sorted.
type Summary struct{ Written, Unused []string }

// Summarize looks for unused snapshots in the folders where the run used one, and in others. It keeps within whole,
// which are the folders whose every test has run: elsewhere a test that was left out may need the file.
func (l *Ledger) Summarize(whole, others []string) (summary Summary, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	entries, err := l.read()
	used, folders, extensions := map[string]bool{}, map[string]bool{}, map[string]bool{".snap": true}
	for _, folder := range others {
		folders[Identity(folder)] = true
	}
	for _, entry := range entries {
		used[entry.Path], folders[filepath.Dir(entry.Path)], extensions[filepath.Ext(entry.Path)] = true, true, true
		if entry.Written {
			summary.Written = append(summary.Written, entry.Path)
		}
	}
	for folder := range folders {
		if !slices.ContainsFunc(whole, func(root string) bool { return isWithin(folder, Identity(root)) }) {
			continue
		}
		listed, _ := os.ReadDir(folder)
		for _, file := range listed {
			if path := filepath.Join(folder, file.Name()); file.Type().IsRegular() && !used[path] && isSnapshot(path, extensions) {
				summary.Unused = append(summary.Unused, path)
			}
		}
	}
	slices.Sort(summary.Written)
	slices.Sort(summary.Unused)
	summary.Written = slices.Compact(summary.Written)
	return summary, err
}

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// isSnapshot goes by the content too, since other tools also name their files .snap.
func isSnapshot(path string, extensions map[string]bool) bool {
	if !extensions[filepath.Ext(path)] {
		return false
	}
	text, _ := files.ReadText(path, maxFileSize)
	_, err := parse(text)
	return err == nil
}

// String words the summary for the end of a run, with paths from the working folder. It is "" if there is nothing to say.
func (s Summary) String() string {
	var text strings.Builder
	here := Identity(".")
	list := func(heading string, paths []string) {
		if len(paths) > 0 {
			text.WriteString(heading + "\n")
		}
		for _, path := range paths {
			if isWithin(path, here) {
				path, _ = filepath.Rel(here, path)
			}
			text.WriteString("  " + plain.Line(path) + "\n")
		}
	}
	list("wrote these snapshots:", s.Written)
	list("no test of this run used these snapshots:", s.Unused)
	return text.String()
}
