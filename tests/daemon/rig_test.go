// Package daemon_test runs the real binary as the daemon and as its clients.
package daemon_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

// rig is a user with a folder and a home of their own. The test's end stops their daemon.
type rig struct {
	t    *testing.T
	dir  string
	home discovery.Home
	env  []string
}

func newRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	dir := harness.Folder(t)
	r := &rig{t: t, dir: dir, home: discovery.Home(filepath.Join(dir, "home"))}
	r.env = []string{"MCP_TUI_HOME=" + string(r.home), "PATH=" + filepath.Dir(harness.Binary(t)) + ":" + os.Getenv("PATH")}
	t.Cleanup(func() {
		r.dir = dir
		r.run("stop")
		log, _ := os.ReadFile(r.home.LogFile())
		checkLog(t, string(log))
	})
	return r
}

func checkLog(t *testing.T, log string) {
	t.Helper()
	if strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
		t.Errorf("stderr:\n%s", log)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %#v, want %#v", what, got, want)
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func decode(t *testing.T, text string) (result harness.Result) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return result
}

type outcome struct {
	stdout, stderr string
	status         int
}

func (r *rig) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Dir, command.Env = r.dir, slices.Concat(harness.Environment(r.dir), r.env)
	return command
}

func (r *rig) finish(command *exec.Cmd) outcome {
	r.t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		r.t.Error(err)
	}
	checkLog(r.t, stderr.String())
	return outcome{strings.TrimSuffix(stdout.String(), "\n"), stderr.String(), command.ProcessState.ExitCode()}
}

func (r *rig) run(arguments ...string) outcome {
	r.t.Helper()
	return r.finish(r.command(harness.Binary(r.t), arguments...))
}

func (r *rig) exits(status int, arguments ...string) outcome {
	r.t.Helper()
	got := r.run(arguments...)
	if got.status != status {
		r.t.Fatalf("%q gave status %d, want %d\n%s\n%s", arguments, got.status, status, got.stdout, got.stderr)
	}
	return got
}

func (r *rig) ok(arguments ...string) string {
	r.t.Helper()
	return r.exits(0, arguments...).stdout
}

func (r *rig) sees(id, pattern string) {
	r.t.Helper()
	r.ok("expect", id, "--timeout", "30", "--", pattern)
}

func (r *rig) script(script string) string {
	r.t.Helper()
	got := r.finish(r.command("bash", "-euc", script))
	if got.status != 0 {
		r.t.Fatalf("the script gave status %d\n%s\n%s", got.status, got.stdout, got.stderr)
	}
	return got.stdout
}

func (r *rig) sessions() []harness.Result {
	r.t.Helper()
	return decode(r.t, r.ok("list", "--json")).Objects("sessions")
}

func (r *rig) record() discovery.Record {
	r.t.Helper()
	record, err := r.home.Read()
	must(r.t, err)
	return record
}

// stdio starts an MCP server in the rig's home.
func (r *rig) stdio(flags ...string) *harness.Server {
	r.t.Helper()
	return harness.StartWith(r.t, harness.Options{Flags: flags, Env: r.env})
}

// served is a serve command in the foreground.
type served struct {
	process *os.Process
	url     string
	// output waits for the end, and gives all that was printed.
	output func() string
}

func (r *rig) serve(flags ...string) served {
	r.t.Helper()
	command := r.command(harness.Binary(r.t), append([]string{"serve"}, flags...)...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	must(r.t, err)
	must(r.t, command.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	exited := make(chan struct{})
	go func() { _ = command.Wait(); close(exited) }()
	s := served{process: command.Process, output: func() string { <-exited; return line + stderr.String() }}
	r.t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt)
		checkLog(r.t, s.output())
	})
	if err != nil {
		r.t.Fatalf("serve did not start: %s", s.output())
	}
	s.url, _, _ = strings.Cut(strings.TrimPrefix(line, "listening on "), ";")
	return s
}

// request sends the token, and headers as names and values, which may replace it.
func (r *rig) request(method, path string, body io.Reader, headers ...string) (status int, answer io.Reader) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), harness.Patience)
	r.t.Cleanup(cancel)
	record := r.record()
	request, err := http.NewRequestWithContext(ctx, method, record.URL()+path, body)
	must(r.t, err)
	request.Header.Set("Authorization", "Bearer "+record.Token)
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) //nolint:bodyclose // cancel closes it
	must(r.t, err)
	return response.StatusCode, response.Body
}

func (r *rig) fetch(method, path, body string, headers ...string) (status int, text string) {
	r.t.Helper()
	status, answer := r.request(method, path, strings.NewReader(body), headers...)
	data, err := io.ReadAll(answer)
	must(r.t, err)
	return status, string(data)
}
