package tools

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file gathers what explains a failed test, and writes its trace.

// Evidence is what every runner shows below the message of a failure.
type Evidence struct {
	// Screen is nil if no program was concerned, and Ending is "" unless it had ended.
	Screen *screen.Snapshot
	Ending string
	// Logs has its last output if it has failed, and the last lines of its logs, its mock and the commands beside it.
	Logs string
	// Trace is where the trace was written, and TraceError why it was not.
	Trace      string
	TraceError error
}

// Secrets has all that the test must not write out: its own, and those of its programs.
func (t *Test) Secrets() *secret.Set {
	sets := []*secret.Set{&t.OwnSecrets}
	for _, s := range t.Programs() {
		sets = append(sets, s.Secrets())
	}
	return secret.Join(sets...)
}

// EvidenceOf looks at a program, which may be nil.
func (t *Test) EvidenceOf(s *session.Session) (e Evidence) {
	if s == nil {
		return e
	}
	if exit, exited := s.OwnExit(); exited {
		e.Ending = "the program " + session.DescribeExit(exit)
	}
	secrets := t.Secrets()
	e.Screen, e.Logs = secrets.HideOnScreen(s.ScreenForVerdict()), secrets.Hide(offScreen(s))
	return e
}

// String gives whole lines.
func (e Evidence) String() (text string) {
	if e.Screen != nil {
		text = render.Framed(e.Screen) + strings.TrimRight(" "+e.Ending, " ") + "\n"
	}
	for line := range strings.Lines(e.Logs) {
		text += "    " + strings.TrimSuffix(line, "\n") + "\n"
	}
	if e.TraceError != nil {
		text += fmt.Sprintf("    no trace: %v\n", e.TraceError)
	} else if e.Trace != "" {
		text += "    trace: " + e.Trace + "\n"
	}
	return text
}

// Explain puts a failure into the trace, writes that, and gives the evidence. The failure may be the test's own.
func (t *Test) Explain(concerned *session.Session, source, message string) Evidence {
	t.RecordFailure(concerned, record.Call{Source: source}, message)
	settings, evidence := t.settingsNow(), t.EvidenceOf(concerned)
	if settings.Traces == "" {
		return evidence
	}
	// Programs of one test that run in different processes each have a trace.
	identity := settings.ID
	if programs := t.Programs(); len(programs) > 0 {
		settings.Name, identity = cmp.Or(settings.Name, programs[0].Spec.Command), identity+programs[0].Spec.ID
	}
	settings.Name = t.Secrets().Hide(settings.Name)
	page, _, err := render.Trace(settings.Name, t.Recordings()...)
	if err == nil {
		evidence.Trace, err = WriteTrace(settings.Traces, settings.Name, cmp.Or(identity, rand.Text()), page)
	}
	evidence.TraceError = err
	return evidence
}

// Record puts into the trace what no tool does. It goes with a program, by default the last, to take its time and screen.
func (t *Test) Record(with *session.Session, call record.Call) {
	t.OwnSecrets.GuessInArguments(call.Arguments)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch {
	case with != nil:
		with.RecordCall(call)
	case len(t.programs) > 0:
		t.programs[len(t.programs)-1].RecordCall(call)
	default:
		call.At = time.Since(t.prelude.Started)
		t.prelude.Calls = append(t.prelude.Calls, call)
	}
}

// RecordFailure adds a failure to the trace as a step, unless the last one there has it already.
func (t *Test) RecordFailure(concerned *session.Session, entry record.Call, message string) {
	secrets := t.Secrets()
	for _, recording := range t.recordingsWithSecrets() {
		last := len(recording.Calls) - 1
		if last >= 0 && secrets.Hide(rawjson.ObjectOf(recording.Calls[last].Result).Text("error")) == secrets.Hide(message) {
			return
		}
	}
	entry.Tool, entry.Failed = cmp.Or(entry.Tool, "failure"), true
	entry.Result = rawjson.Object{rawjson.NewMember("error", message)}.Raw()
	t.Record(concerned, entry)
}

// Recordings has the test's steps with their screens: one for each launch, after one for the steps before any.
// They show no secret.
func (t *Test) Recordings() []*record.Recording {
	recordings := t.recordingsWithSecrets()
	secrets := t.Secrets()
	for _, recording := range recordings {
		secrets.HideInRecording(recording)
	}
	return recordings
}

func (t *Test) recordingsWithSecrets() (recordings []*record.Recording) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if prelude := t.prelude; len(prelude.Calls) > 0 {
		prelude.Calls = slices.Clone(prelude.Calls)
		recordings = append(recordings, &prelude)
	}
	for _, s := range t.programs {
		recordings = append(recordings, s.RecordingWithSecrets())
	}
	return recordings
}

var betweenWords = regexp.MustCompile(`[^\p{L}\p{N}]+`)

// WriteTrace names the file after the test. A checksum of identity keeps apart those whose names begin alike.
func WriteTrace(folder, name, identity string, page []byte) (path string, err error) {
	label := cmp.Or(strings.Trim(fmt.Sprintf("%.50s", betweenWords.ReplaceAllString(name, "-")), "-"), "trace")
	path = filepath.Join(folder, fmt.Sprintf("%s-%08x.html", label, crc32.ChecksumIEEE([]byte(identity))))
	if err := MakeTraceFolder(folder); err != nil {
		return "", err
	}
	if err := files.Write(path, page, 0o666); err != nil {
		return "", err
	}
	return path, nil
}

// MakeTraceFolder keeps the folder out of git, unless it is one of the user's that may hold other things.
func MakeTraceFolder(folder string) error {
	_, err := os.Stat(folder)
	isOurs := errors.Is(err, fs.ErrNotExist) || filepath.Base(folder) == DefaultTraces
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	ignore := filepath.Join(folder, ".gitignore")
	if _, err := os.Lstat(ignore); isOurs && errors.Is(err, fs.ErrNotExist) {
		return files.Write(ignore, []byte("# Traces of failed tests, which mcp-tui-test writes.\n*\n"), 0o666)
	}
	return nil
}
