package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const (
	lastFailedName    = ".last-failed.json"
	lastFailedVersion = 1
)

// LastFailed is the tests whose latest run has failed. It is kept beside their traces.
type LastFailed struct {
	Version int          `json:"version"`
	Failed  []failedTest `json:"failed"`
}

type failedTest struct {
	// File is absolute, and Title that of a Case.
	File  string `json:"file"`
	Title string `json:"title"`
}

func asFailed(c Case) failedTest { return failedTest{identityOf(c.Path), c.Title()} }

// ReadLastFailed gives an empty list if the folder has none.
func ReadLastFailed(traces string) (LastFailed, error) {
	path := filepath.Join(traces, lastFailedName)
	list := LastFailed{Version: lastFailedVersion}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return list, nil
	}
	if err == nil && (json.Unmarshal(data, &list) != nil || list.Version != lastFailedVersion) {
		err = fmt.Errorf("%s is damaged, or from a newer release; remove it", path)
	}
	return list, err
}

// Has says whether a case is on the list.
func (l LastFailed) Has(c Case) bool { return slices.Contains(l.Failed, asFailed(c)) }

// NoteFailures brings the list up to date for the tests that have finished, and keeps what it says of all others.
func NoteFailures(traces string, tallies []*Tally) error {
	// A list that cannot be read is begun again.
	earlier, _ := ReadLastFailed(traces)
	list := LastFailed{Version: lastFailedVersion}
	finished := map[failedTest]bool{}
	for _, t := range tallies {
		if t.Verdict() == Failed {
			list.Failed = append(list.Failed, asFailed(t.Case))
		}
		if t.Verdict() != Skipped && len(earlier.Failed) > 0 {
			finished[asFailed(t.Case)] = true
		}
	}
	for _, test := range earlier.Failed {
		if !finished[test] {
			list.Failed = append(list.Failed, test)
		}
	}
	if len(list.Failed)+len(earlier.Failed) == 0 {
		return nil
	}
	if err := tools.MakeTraceFolder(traces); err != nil {
		return err
	}
	return files.Write(filepath.Join(traces, lastFailedName), append(rawjson.Encode(list), '\n'), 0o666)
}
