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

	"github.com/mcp-tui-test/mcp-tui-test/internal/atomicfile"
)

// verdict is what the runs of a case come to.
type verdict string

const (
	passed verdict = "passed"
	failed verdict = "failed"
	// skipped is a case that was interrupted before it failed or finished.
	skipped verdict = "skipped"
)

// tally gathers the runs of one case.
type tally struct {
	Case
	planned, runs, failures int
	elapsed                 time.Duration
	updated                 []string
	// failure is the first, and trace where its page was written.
	failure  *Failure
	trace    string
	traceErr error
}

func (t *tally) verdict() verdict {
	switch {
	case t.failures > 0:
		return failed
	case t.runs < t.planned:
		return skipped
	}
	return passed
}

// suite runs cases side by side.
type suite struct {
	Options
	jobs, repeat int
	traceFolder  string
	// progress is called after each run, never concurrently.
	progress func(*tally)
}

// run returns the tallies in the order of the cases, also if it was cut short.
func (s *suite) run(ctx context.Context, cases []Case) ([]*tally, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tallies := make([]*tally, len(cases))
	for i, c := range cases {
		tallies[i] = &tally{Case: c, planned: s.repeat}
	}
	var mutex sync.Mutex
	var workers sync.WaitGroup
	queue := make(chan *tally)
	for range min(s.jobs, len(cases)*s.repeat) {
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
	for i := 0; i < len(cases)*s.repeat && ctx.Err() == nil; i++ {
		select {
		case queue <- tallies[i/s.repeat]:
		case <-ctx.Done():
		}
	}
	close(queue)
	workers.Wait()
	return tallies, context.Cause(ctx)
}

func (s *suite) count(t *tally, outcome Outcome, elapsed time.Duration) {
	t.runs++
	t.elapsed += elapsed
	for _, path := range outcome.Updated {
		if !slices.Contains(t.updated, path) {
			t.updated = append(t.updated, path)
		}
	}
	if outcome.Failure != nil {
		if t.failures++; t.failure == nil {
			t.failure = outcome.Failure
			t.trace, t.traceErr = s.writeTrace(t)
			t.failure.recordings = nil
		}
	}
	s.progress(t)
}

func (s *suite) writeTrace(t *tally) (string, error) {
	if s.traceFolder == "" {
		return "", nil
	}
	page, err := t.failure.Trace()
	if page == nil {
		return "", err
	}
	// The checksum keeps apart files of the same name in different folders.
	words := strings.FieldsFunc(t.Title(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	identity := crc32.ChecksumIEEE([]byte(filepath.Join(t.dir, filepath.Base(t.Path)) + t.size.String()))
	path := filepath.Join(s.traceFolder, fmt.Sprintf("%.50s-%08x.html", cmp.Or(strings.Join(words, "-"), "trace"), identity))
	if err := writeFile(path, page); err != nil {
		return "", err
	}
	return path, nil
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o666)
}
