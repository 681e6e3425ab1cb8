package pty

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

var recordLooks = flag.Bool("record-looks", false, "record again what the judge's tests replay")

// script is a file in testdata/recorded: a shell script whose comments name the steps. Each "# step:" has a JSON array
// of the input, which is empty for the launch, and a pattern for the screen once that has been answered.
type script struct {
	path  string
	steps [][2]string
}

func readScript(t *testing.T, path string) script {
	text, err := os.ReadFile(path)
	found := script{}
	if found.path, _ = filepath.Abs(path); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if step, isStep := strings.CutPrefix(line, "# step:"); isStep {
			found.steps = append(found.steps, [2]string{})
			if err := json.Unmarshal([]byte(step), &found.steps[len(found.steps)-1]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return found
}

func TestRecordLooks(t *testing.T) {
	if !*recordLooks {
		t.Skip("runs only with -record-looks")
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		delay, _ := time.ParseDuration(request.FormValue("delay"))
		<-time.After(delay)
		_, _ = w.Write([]byte("answer"))
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	t.Setenv("SERVER", server.URL)
	paths, _ := filepath.Glob("testdata/recorded/*.sh")
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".sh")
		t.Run(name, func(t *testing.T) {
			made := record(t, readScript(t, path))
			file, err := os.Create(recordingPath(name))
			if err != nil {
				t.Fatal(err)
			}
			zipped := gzip.NewWriter(file)
			if err := errors.Join(json.NewEncoder(zipped).Encode(made), zipped.Close(), file.Close()); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// recorder follows a program on a terminal that answers its queries.
type recorder struct {
	*Process
	// These belong to the process's reader.
	emulator screen.Emulator
	answer   *regexp.Regexp
	answered uint64
}

func (r *recorder) feed(output []byte) []byte {
	r.emulator.Feed(output)
	if r.answered == 0 && r.answer.MatchString(r.emulator.Snapshot().Text()) {
		r.answered = r.reader.total.Load()
	}
	return r.emulator.TakeReplies()
}

func (r *recorder) locked(use func()) {
	r.reader.mutex.Lock()
	defer r.reader.mutex.Unlock()
	use()
}

func record(t *testing.T, s script) (made recording) {
	emulator, err := screen.New(screen.Builtin, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	r := &recorder{emulator: emulator, answer: regexp.MustCompile(s.steps[0][1])}
	config := Config{
		Path: "/bin/sh", Args: []string{"sh", s.path}, Dir: folder, Width: 80, Height: 24, Output: r.feed,
		Env: append(os.Environ(), "TERM=xterm-256color", "HOME="+folder),
	}
	r.Process = newProcess(config)
	if err := r.launch(config); err != nil {
		t.Fatal(err)
	}
	r.watch()
	defer r.Close()
	for i, step := range s.steps {
		recorded := recordedStep{Input: step[0]}
		if i > 0 {
			r.locked(func() { r.answer, r.answered = regexp.MustCompile(step[1]), 0 })
			recorded.Mark, recorded.SentAt = new(r.watched.observer.glance()), r.Elapsed()
			if _, err := r.Write(t.Context(), []byte(step[0])); err != nil {
				t.Fatal(err)
			}
		}
		r.follow(t, &recorded)
		made = append(made, recorded)
	}
	return made
}

// follow looks until a second after the answer. A step whose pattern is "never" has none.
func (r *recorder) follow(t *testing.T, step *recordedStep) {
	const afterAnswer, limit, shortestGap = time.Second, 30 * time.Second, 4 * time.Millisecond
	for end := r.Elapsed() + limit; r.Elapsed() < end; pauseBriefly(200 * time.Microsecond) {
		if _, step.Exits = r.Exit(); step.Exits {
			return
		}
		look, steady := r.watched.observer.lookSteadily()
		if r.locked(func() { step.Answer = r.answered }); !steady {
			continue
		}
		if step.Answer != 0 || r.answer.String() == "never" {
			end = min(end, look.At+afterAnswer)
		}
		last := len(step.Looks) - 1
		if last >= 0 && look.At-step.Looks[last].Until < shortestGap && alike(step.Looks[last].Look, look) {
			step.Looks[last].Until = look.At
		} else {
			step.Looks = append(step.Looks, heldLook{look, look.At})
		}
	}
	if step.Answer == 0 && r.answer.String() != "never" {
		r.Close()
		t.Fatalf("no answer to %q in:\n%s", step.Input, r.emulator.Snapshot().Text())
	}
}

func alike(earlier, now judge.Look) bool {
	earlier = later(earlier, now.At)
	return earlier.AtRest == now.AtRest && earlier.Output == now.Output &&
		slices.EqualFunc(earlier.Threads, now.Threads, func(a, b judge.Thread) bool {
			near := (a.Timeout - b.Timeout).Abs() < time.Millisecond
			a.Timeout = b.Timeout
			return near && a == b
		}) &&
		slices.EqualFunc(earlier.Connections, now.Connections, func(a, b judge.Connection) bool {
			a.SinceSent, a.SinceReceived = b.SinceSent, b.SinceReceived
			return a == b
		})
}
