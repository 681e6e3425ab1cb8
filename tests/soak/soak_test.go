//go:build linux

// Package soak runs the server through faults, and requires that it is as it was afterwards.
// It is short unless -long is given, and -seed picks its random choices.
package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

var (
	long = flag.Bool("long", false, "make 10,000 launches, and 50 times as many of the other faults")
	seed = flag.Uint64("seed", 1, "seed the random choices")
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }

// rounds scales a short run's count.
func rounds(short int) int {
	if *long {
		return 50 * short
	}
	return short
}

// host is the process that holds the sessions, and a client of it.
type host struct {
	*harness.Server
	t       *testing.T
	random  *rand.Rand
	options harness.Options
	pid     int
	// daemon is set if that process is one, and stop then ends it with a dump of its goroutines.
	daemon *discovery.Record
	stop   func() (dump string)
}

func startHost(t *testing.T, options harness.Options, shared bool) *host {
	h := &host{t: t, random: rand.New(rand.NewPCG(*seed, 0)), options: options}
	limit := []string{"--max-sessions", "16"}
	if shared {
		h.startDaemon(limit)
	} else {
		options.Flags = limit
		h.Server = harness.StartWith(t, options)
		h.pid = h.Process.Pid
		h.stop = func() string {
			_ = h.Process.Signal(syscall.SIGQUIT)
			<-h.Exited
			return h.Stderr()
		}
	}
	// This brings in what is made once, on first use.
	h.Launch("cat")
	h.Type("x")
	h.OK("close_session", nil)
	return h
}

func (h *host) startDaemon(flags []string) {
	home := harness.Folder(h.t)
	h.options.Env, h.options.Flags = []string{discovery.Variable + "=" + home}, []string{"--shared"}
	var log strings.Builder
	daemon := exec.Command(h.options.Binary, append([]string{"serve"}, flags...)...)
	daemon.Env, daemon.Stderr = append(harness.Environment(home), h.options.Env...), &log
	if err := daemon.Start(); err != nil {
		h.t.Fatal(err)
	}
	h.pid = daemon.Process.Pid
	h.stop = func() string {
		_ = daemon.Process.Signal(syscall.SIGQUIT)
		_ = daemon.Wait()
		return log.String()
	}
	h.t.Cleanup(func() { h.stop() })
	harness.Eventually(h.t, "the daemon is listening", func() bool {
		record, err := discovery.Home(home).Read()
		h.daemon = &record
		return err == nil
	})
	h.Server = harness.StartWith(h.t, h.options)
}

type usage struct{ descriptors, children, heapKiB int }

func (h *host) usage() usage {
	return usage{harness.Descriptors(h.pid), len(harness.Children(h.pid)), harness.ProcNumber(h.pid, "status", "RssAnon")}
}

// finish waits until the host uses no more than it did, ends it, and counts the goroutines that were waiting for something.
func (h *host) finish(start usage, slackKiB int) (goroutines int, dump string) {
	h.Request("ping", nil)
	if h.daemon != nil {
		h.CloseStdin()
		<-h.Exited
	}
	var now usage
	defer func() { h.t.Logf("from %+v to %+v, with %d goroutines", start, now, goroutines) }()
	harness.Eventually(h.t, "descriptors, children and memory are back", func() bool {
		now = h.usage()
		return now.descriptors <= start.descriptors && now.children == 0 && now.heapKiB <= start.heapKiB+slackKiB && harness.Asleep(h.pid)
	})
	dump = h.stop()
	ours := regexp.MustCompile(`(?m)^created by (github\.com|net/http|context|sync)`)
	passing := regexp.MustCompile(`\[(running|runnable|sync\.Mutex\.Lock)`)
	for stack := range strings.SplitSeq(dump, "\n\n") {
		if ours.MatchString(stack) && !passing.MatchString(stack) {
			goroutines++
		}
	}
	return goroutines, dump
}

func TestSoak(t *testing.T) {
	testenv.Program(t, "bash")
	plain := harness.Build(t, "./cmd/mcp-tui-test")
	for _, c := range []struct {
		name    string
		options harness.Options
		shared  bool
	}{
		{"stdio", harness.Options{Binary: harness.Binary(t)}, false},
		{"stdio as an ordinary user", harness.Options{Binary: plain, Unprivileged: true}, false},
		{"daemon", harness.Options{Binary: plain}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The runtime keeps its tables and stacks at their largest, and the race detector keeps everything.
			slackKiB := 8 << 10
			if c.options.Binary != plain {
				slackKiB = 8 << 20
			}
			fresh := startHost(t, c.options, c.shared)
			wanted, _ := fresh.finish(fresh.usage(), slackKiB)

			h := startHost(t, c.options, c.shared)
			start := h.usage()
			h.launchAndClose()
			h.driveAmongFloods()
			h.callConcurrently()
			h.cancelWaits()
			h.runStubbornPrograms()
			if c.shared {
				h.loseClientsAndViewers()
			}
			if got, dump := h.finish(start, slackKiB); got > wanted || wanted == 0 {
				t.Errorf("%d goroutines are left, and a fresh server has %d:\n%s", got, wanted, dump)
			}
		})
	}
}

// Each limit runs out at another step of a launch.
func TestRunningOutOfDescriptors(t *testing.T) {
	for limit := 20; limit < 24; limit++ {
		exhaust(t, "too many open files", "sh", "-c", fmt.Sprintf(`ulimit -n %d && exec "$@"`, limit), "sh")
	}
}

func TestRunningOutOfTerminals(t *testing.T) {
	few := []string{"unshare", "--map-root-user", "--mount", "sh", "-c",
		`mount -t devpts -o newinstance,max=3,ptmxmode=666 devpts /dev/pts && mount --bind /dev/pts/ptmx /dev/ptmx && exec "$@"`, "sh"}
	if exec.Command(few[0], append(few[1:], "true")...).Run() != nil {
		testenv.Missing(t, "unshare, with permission to make a mount namespace")
	}
	exhaust(t, "no free pseudo-terminal", few...)
}

func exhaust(t *testing.T, cause string, wrapper ...string) {
	testenv.Program(t, "bash")
	h := startHost(t, harness.Options{Wrapper: wrapper}, false)
	start := h.usage()
	counter := h.launchCounter("counter")
	for h.Call("launch_tui", args{"command": "cat"}).Bool("success") {
		counter.press()
	}
	for range 5 {
		h.Fails("launch_failed", "launch_tui", args{"command": "cat"}, cause, "close a session")
		counter.press()
	}
	h.closeAll()
	h.launchCounter("again").press()
	h.closeAll()
	h.finish(start, 8<<20)
}

func TestAClientThatStopsReadingOrVanishesLeavesNothing(t *testing.T) {
	const request = `{"jsonrpc":"2.0","id":%d,"method":"%s","params":%s}` + "\n"
	for _, vanishes := range []bool{false, true} {
		dir := harness.Folder(t)
		server := exec.Command(harness.Binary(t))
		server.Dir, server.Env = dir, harness.Environment(dir)
		in, _ := server.StdinPipe()
		out, _ := server.StdoutPipe()
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = server.Process.Kill(); _ = server.Wait() })
		fmt.Fprintf(in, request, 1, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"a","version":"1"}}`)
		fmt.Fprintf(in, request, 2, "tools/call", `{"name":"launch_tui","arguments":{"command":"trap '' HUP; echo $$ >pid; sleep 600"}}`)
		var pid int
		harness.Eventually(t, "the program runs", func() bool {
			text, _ := os.ReadFile(dir + "/pid")
			_, err := fmt.Sscanf(string(text), "%d\n", &pid)
			return err == nil
		})
		// The replies are far more than a pipe holds.
		for id := 3; id < 20; id++ {
			fmt.Fprintf(in, request, id, "tools/list", "{}")
		}
		if vanishes {
			_ = out.Close()
		} else {
			_ = in.Close()
		}
		harness.AwaitGone(t, pid, server.Process.Pid)
	}
}
