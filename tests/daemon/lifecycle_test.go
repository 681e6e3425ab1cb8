package daemon_test

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func permissions(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Mode().Perm()
}

func (r *rig) hasControlFile() bool {
	_, err := os.Stat(r.home.ControlFile())
	return err == nil
}

// impostor publishes a server of the test's own, which gives one answer to everything.
func (r *rig) impostor(answer string) {
	r.publish(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) })
}

func (r *rig) publish(handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	r.t.Cleanup(server.Close)
	must(r.t, r.home.Prepare())
	must(r.t, r.home.Publish(discovery.Record{PID: os.Getpid(), Host: "127.0.0.1", Port: server.Listener.Addr().(*net.TCPAddr).Port, Token: "t"}))
}

func TestControlFileIsPrivateAndGoesWithTheDaemon(t *testing.T) {
	for _, signal := range []syscall.Signal{0, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(fmt.Sprint(int(signal)), func(t *testing.T) {
			r := newRig(t)
			must(t, os.Mkdir(string(r.home), 0o755))
			daemon := r.serve("--log-level", "debug")
			record := r.record()
			equal(t, "the pid", record.PID, daemon.process.Pid)
			equal(t, "the address", daemon.url, "http://127.0.0.1:"+strconv.Itoa(record.Port))
			equal(t, "the folder's mode", permissions(t, string(r.home)), 0o700)
			equal(t, "the file's mode", permissions(t, r.home.ControlFile()), 0o600)
			program := decode(t, r.ok("create", "cat", "--json")).Int("pid")
			r.fetch("GET", "/sse/"+record.Token, "", "Authorization", record.Token)
			status := r.ok("status", "--json")

			if signal == 0 {
				r.ok("stop")
			} else {
				must(t, daemon.process.Signal(signal))
				daemon.output()
			}
			equal(t, "the file's presence", r.hasControlFile(), false)
			equal(t, "the program's life", harness.Running(program), false)
			equal(t, "the token's presence in output", strings.Contains(daemon.output()+status, record.Token), false)
			r.exits(1, "status")
		})
	}
}

func TestFileThatLeadsToAnotherServerIsReplaced(t *testing.T) {
	for name, answer := range map[string]string{
		"another service": fmt.Sprintf(`{"service":"other","pid":%d}`, os.Getpid()),
		"another pid":     `{"service":"mcp-tui-test","pid":1}`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.impostor(answer)
			mentions(t, r.exits(2, "output", "x").stderr, "stale control file", "mcp-tui-test create")
			equal(t, "the status", r.ok("status", r.ok("create", "cat")), "running")
			equal(t, "the file's mode", permissions(t, r.home.ControlFile()), 0o600)
		})
	}
}

func TestDaemonThatDoesNotAnswerIsNotTakenForGone(t *testing.T) {
	r := newRig(t)
	release, err := r.home.Take(t.Context(), discovery.DaemonLock, func() error { return nil })
	must(t, err)
	defer release()
	r.publish(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	mentions(t, r.exits(2, "stop").stderr, "has not answered", fmt.Sprint("kill -CONT ", os.Getpid()))
}

func TestVersionMismatchNamesItsRemedy(t *testing.T) {
	r := newRig(t)
	r.impostor(fmt.Sprintf(`{"service":"mcp-tui-test","pid":%d,"version":"0.0.1"}`, os.Getpid()))
	mentions(t, r.exits(2, "create", "cat").stderr, "0.0.1", "mcp-tui-test stop")
	r.stdio("--shared").Fails("io_error", "list_sessions", nil, "mcp-tui-test stop")
	equal(t, "what stop says", r.exits(0, "stop").stderr, "")
}

// endsAtTheCall publishes a daemon without sessions that passes a client's check, and then drops its call.
func (r *rig) endsAtTheCall(withdraws bool) {
	r.publish(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == wire.StatusPath {
			_, _ = w.Write(rawjson.Encode(wire.Status{Service: version.Name, PID: os.Getpid(), Version: version.String()}))
			return
		}
		if withdraws {
			_ = os.Remove(r.home.ControlFile())
		}
		panic(http.ErrAbortHandler)
	})
}

func TestCallAtTheInstantOfTheIdleExitGoesToANewDaemon(t *testing.T) {
	r := newRig(t)
	r.endsAtTheCall(false)
	mentions(t, r.exits(2, "create", "cat").stderr, "connection to the daemon was lost")
	r.endsAtTheCall(true)
	equal(t, "the status", r.ok("status", r.ok("create", "cat")), "running")
	r.ok("stop")
	r.endsAtTheCall(true)
	r.stdio("--shared").OK("launch_tui", args{"command": "cat"})
	equal(t, "the count of sessions", len(r.sessions()), 1)
}
