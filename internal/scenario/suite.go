package scenario

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Past this many bytes of traces, the HTML report keeps only those of failures.
const maxPackedBytes = 48 << 20

// Verdict is what the runs of a case come to.
type Verdict string

// The verdicts.
const (
	Passed Verdict = "passed"
	Failed Verdict = "failed"
	// Skipped is a case that the run left before it had failed or finished.
	Skipped Verdict = "skipped"
)

// Tally gathers the runs of one case.
type Tally struct {
	Case
	Planned, Runs, Failures int
	Elapsed                 time.Duration
	Updated                 []string
	Warnings                []*Mistake
	// Failure is the first.
	Failure *Failure
	// packedTrace is for the HTML report: that of the first failure, or else of the first run.
	packedTrace []byte
}

// Verdict is what the runs so far come to.
func (t *Tally) Verdict() Verdict {
	switch {
	case t.Failures > 0:
		return Failed
	case t.Runs < t.Planned:
		return Skipped
	}
	return Passed
}

// Suite runs cases side by side.
type Suite struct {
	Options
	Jobs, Repeat int
	TraceFolder  string
	// FailFast starts no further run once one has failed.
	FailFast bool
	// KeepTraces is for WriteHTML.
	KeepTraces bool
	// Progress is called after each run, never concurrently.
	Progress func(*Tally)

	packedBytes int
}

// Run returns the tallies in the order of the cases, also if it was cut short.
func (s *Suite) Run(ctx context.Context, cases []Case) ([]*Tally, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s.ledger, s.packedBytes = &snapfile.Ledger{}, 0
	tallies := make([]*Tally, len(cases))
	for i, c := range cases {
		tallies[i] = &Tally{Case: c, Planned: s.Repeat}
	}
	var mutex sync.Mutex
	var workers sync.WaitGroup
	var failed atomic.Bool
	queue := make(chan *Tally)
	for range min(s.Jobs, len(cases)*s.Repeat) {
		workers.Go(func() {
			for t := range queue {
				if s.FailFast && failed.Load() {
					continue
				}
				started := time.Now()
				outcome, err := t.Run(ctx, s.Options)
				if err != nil {
					cancel(err)
					continue
				}
				elapsed := time.Since(started)
				if outcome.Failure != nil {
					failed.Store(true)
				}
				mutex.Lock()
				traced := s.wantsTrace(t, &outcome)
				mutex.Unlock()
				// Drawing takes long enough to hold up the other runs.
				var page tracePage
				if traced {
					page = s.draw(&outcome)
				}
				mutex.Lock()
				s.count(t, &outcome, elapsed, page)
				mutex.Unlock()
			}
		})
	}
	for i := 0; i < len(cases)*s.Repeat && ctx.Err() == nil; i++ {
		select {
		case queue <- tallies[i/s.Repeat]:
		case <-ctx.Done():
		}
	}
	close(queue)
	workers.Wait()
	return tallies, context.Cause(ctx)
}

// tracePage is a run's trace, as a file has it and as the HTML report does.
type tracePage struct {
	html, packed []byte
	err          error
}

func (s *Suite) wantsTrace(t *Tally, outcome *Outcome) bool {
	if outcome.Failure != nil {
		return t.Failure == nil && (s.KeepTraces || s.TraceFolder != "")
	}
	return s.KeepTraces && t.Runs == 0 && s.packedBytes < maxPackedBytes
}

func (s *Suite) draw(outcome *Outcome) (page tracePage) {
	if page.html, page.err = outcome.Trace(); page.html != nil && s.KeepTraces {
		page.packed = render.PackTrace(page.html)
	}
	return page
}

func (s *Suite) count(t *Tally, outcome *Outcome, elapsed time.Duration, page tracePage) {
	t.Runs++
	t.Elapsed += elapsed
	for _, path := range outcome.Updated {
		if !slices.Contains(t.Updated, path) {
			t.Updated = append(t.Updated, path)
		}
	}
	for _, warning := range outcome.Warnings {
		if !slices.ContainsFunc(t.Warnings, func(other *Mistake) bool { return other.place() == warning.place() }) {
			t.Warnings = append(t.Warnings, warning)
		}
	}
	if t.Failure == nil && page.packed != nil {
		t.packedTrace, s.packedBytes = page.packed, s.packedBytes+len(page.packed)
	}
	if outcome.Failure != nil {
		if t.Failures++; t.Failure == nil {
			t.Failure = outcome.Failure
			t.Failure.Trace, t.Failure.TraceError = s.writeTrace(t, page)
		}
	}
	s.Progress(t)
}

func (s *Suite) writeTrace(t *Tally, page tracePage) (string, error) {
	if s.TraceFolder == "" || page.html == nil {
		return "", page.err
	}
	return tools.WriteTrace(s.TraceFolder, t.Title(), identityOf(t.Path)+t.Title(), page.html)
}

// SnapshotFiles lists those that the last Run named, whether or not they exist.
func (s *Suite) SnapshotFiles() []string {
	if s.ledger == nil {
		return nil
	}
	return s.ledger.Paths()
}

// SourcesOf lists the files that cases were read from.
func SourcesOf(cases []Case) (paths []string) {
	for i, c := range cases {
		if i == 0 || c.Scenario != cases[i-1].Scenario {
			paths = append(append(paths, c.Path), c.included...)
		}
	}
	return paths
}

// Line is where the test is in its file.
func (c Case) Line() int { return c.at.line }

// UnusedSnapshots follows Run. whole has the folders whose every scenario has run and passed.
func (s *Suite) UnusedSnapshots(tallies []*Tally, whole []string) ([]string, error) {
	// The last test that had a snapshot in one of these may be gone.
	var near []string
	for _, t := range tallies {
		if slices.Contains(near, t.dir) {
			continue
		}
		near = append(near, t.dir)
		entries, _ := os.ReadDir(t.dir)
		for _, entry := range entries {
			if entry.IsDir() && strings.Contains(entry.Name(), "snap") {
				near = append(near, filepath.Join(t.dir, entry.Name()))
			}
		}
	}
	summary, err := s.ledger.Summarize(whole, near)
	return summary.Unused, err
}

func writeFileAs(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return files.Write(path, data, mode)
}
