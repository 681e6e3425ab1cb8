package pty

import (
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// tasksFromProc shows of single-threaded processes only what macOS would.
type tasksFromProc struct{}

func (tasksFromProc) children(pid int) []int { return new(proc.Reader).AppendChildren(nil, pid, pid) }
func (tasksFromProc) group(int) []int        { return nil }

func (tasksFromProc) task(pid int) (task, error) {
	var reader proc.Reader
	state, counts := reader.Stat(pid, pid).State, strings.Fields(string(reader.Task(pid, pid, "schedstat")))
	if state == 'Z' || len(counts) < 3 {
		return task{}, syscall.ESRCH
	}
	found := task{threads: 1}
	if found.switches, _ = strconv.Atoi(counts[2]); state == 'R' {
		found.running = 1
	}
	return found, nil
}

type backendWithTasks struct{ backend }

func (b backendWithTasks) newInspector() inspector {
	return taskInspector{table: tasksFromProc{}, program: b.pid(), foreground: b.pid}
}

func TestWhatMacOSShowsIsEnoughToOutlastSilentComputing(t *testing.T) {
	const script = `stty -echo; trap busy= USR1
		while read n; do busy=1; (sleep 0.3; kill -USR1 $$) & while [ "$busy" ]; do :; done; echo "done $n."; done`
	var output transcript
	p := newProcess(Config{Output: output.add})
	started, err := startBackend(Config{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Width: 80, Height: 24})
	if err != nil {
		t.Fatal(err)
	}
	p.backend = backendWithTasks{started}
	p.watch()
	t.Cleanup(p.Close)
	p.Settle(t.Context())
	for _, key := range []string{"1", "2", "3"} {
		p.Mark()
		if _, err := p.Write(t.Context(), []byte(key+"\n")); err != nil {
			t.Fatal(err)
		}
		if !p.Settle(t.Context()) || !strings.Contains(output.String(), "done "+key+".") {
			t.Fatalf("key %s is stale: %q", key, output.String())
		}
	}
}
