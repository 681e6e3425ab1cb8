package scenario

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
)

// Verdict is what the runs of a case come to.
type Verdict string

// The verdicts.
const (
	Passed Verdict = "passed"
	Failed Verdict = "failed"
	// Skipped is a case that was interrupted before it failed or finished.
	Skipped Verdict = "skipped"
)

// Tally gathers the runs of one case.
type Tally struct {
	Case
	Planned, Runs, Failures int
	Elapsed                 time.Duration
	Updated                 []string
	// Failure is the first, and trace where its page was written.
	Failure  *Failure
	trace    string
	traceErr error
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
	// Progress is called after each run, never concurrently.
	Progress func(*Tally)
}

// Run returns the tallies in the order of the cases, also if it was cut short.
func (s *Suite) Run(ctx context.Context, cases []Case) ([]*Tally, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tallies := make([]*Tally, len(cases))
	for i, c := range cases {
		tallies[i] = &Tally{Case: c, Planned: s.Repeat}
	}
	var mutex sync.Mutex
	var workers sync.WaitGroup
	queue := make(chan *Tally)
	for range min(s.Jobs, len(cases)*s.Repeat) {
		workers.Go(func() {
			for t := range queue {
				started := time.Now()
				outcome, err := t.Run(ctx, s.Options)
				if err != nil {
					cancel(err)
					continue
				}
				elapsed := time.Since(started)
				mutex.Lock()
				s.count(t, outcome, elapsed)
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

func (s *Suite) count(t *Tally, outcome Outcome, elapsed time.Duration) {
	t.Runs++
	t.Elapsed += elapsed
	for _, path := range outcome.Updated {
		if !slices.Contains(t.Updated, path) {
			t.Updated = append(t.Updated, path)
		}
	}
	if outcome.Failure != nil {
		if t.Failures++; t.Failure == nil {
			t.Failure = outcome.Failure
			t.trace, t.traceErr = s.writeTrace(t)
			t.Failure.recordings = nil
		}
	}
	s.Progress(t)
}

func (s *Suite) writeTrace(t *Tally) (string, error) {
	if s.TraceFolder == "" {
		return "", nil
	}
	page, err := t.Failure.Trace()
	if page == nil {
		return "", err
	}
	// The checksum keeps apart files of the same name in different folders.
	words := strings.FieldsFunc(t.Title(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	identity := crc32.ChecksumIEEE([]byte(filepath.Join(t.dir, filepath.Base(t.Path)) + t.size.String()))
	path := filepath.Join(s.TraceFolder, fmt.Sprintf("%.50s-%08x.html", cmp.Or(strings.Join(words, "-"), "trace"), identity))
	if err := writeFile(path, page); err != nil {
		return "", err
	}
	return path, nil
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return files.Write(path, data, 0o666)
}
