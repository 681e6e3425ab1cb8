// Command shared measures the daemon: a shell's round trip against tmux's, and the memory that readers of a flood add.
//
//	go run ./bench/shared
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

const (
	shell   = "bash --norc --noprofile"
	readers = 50
	// roundTripGoal is in round trips of tmux.
	roundTripGoal = 3
)

func main() {
	binary := flag.String("binary", "", "the mcp-tui-test to measure (default one built from this module)")
	rounds := flag.Int("rounds", 200, "round trips for each of the two")
	phase := flag.Duration("phase", 5*time.Second, "how long the flood runs before each reading of memory")
	flag.Parse()
	if err := run(*binary, *rounds, *phase); err != nil {
		log.Fatal(err)
	}
}

// bench has a daemon and a tmux server of its own. After the first failure its commands do nothing.
type bench struct {
	ctx         context.Context
	dir, binary string
	err         error
}

func run(binary string, rounds int, phase time.Duration) error {
	if rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	// Ending early must still stop the daemon, which would go on with its flood.
	host.SurviveBrokenPipe()
	ctx, stop := host.UntilSignal(context.Background())
	defer stop()
	b := &bench{ctx: ctx, dir: dir, binary: binary}
	if binary == "" {
		b.binary = filepath.Join(dir, "mcp-tui-test")
		b.execute("go", "build", "-o", b.binary, "github.com/mcp-tui-test/mcp-tui-test/cmd/mcp-tui-test")
	}
	defer func() {
		b.ctx, b.err = context.Background(), nil
		b.ours("stop")
		b.err = nil
		b.tmux("kill-server")
	}()
	missed := b.roundTrips(rounds)
	if b.err != nil {
		return b.err
	}
	return errors.Join(missed, b.flood(phase))
}

func (b *bench) execute(program string, args ...string) string {
	if b.err != nil {
		return ""
	}
	command := exec.CommandContext(b.ctx, program, args...)
	command.Env, command.Stderr = append(os.Environ(), discovery.Variable+"="+b.dir, "CGO_ENABLED=0"), os.Stderr
	output, err := command.Output()
	if err != nil {
		b.err = fmt.Errorf("%s: %w", command, err)
	}
	return strings.TrimSpace(string(output))
}

func (b *bench) ours(args ...string) string { return b.execute(b.binary, args...) }

func (b *bench) tmux(args ...string) string {
	return b.execute("tmux", append([]string{"-S", filepath.Join(b.dir, "tmux"), "-f", os.DevNull}, args...)...)
}

// roundTrips takes turns, so that both meet the same load. The error is a goal that was missed.
func (b *bench) roundTrips(rounds int) error {
	id := b.ours("create", shell)
	b.tmux("new-session", "-d", "-x", "80", "-y", "24", shell)
	trips := [...]func(line string) string{
		func(line string) string { b.ours("send", id, line, "Enter"); return b.ours("output", id) },
		func(line string) string { b.tmux("send-keys", line, "Enter"); return b.tmux("capture-pane", "-p") },
	}
	var times [len(trips)][]time.Duration
	var stale [len(trips)]int
	for round := range rounds {
		for i, trip := range trips {
			begun := time.Now()
			screen := trip(fmt.Sprintf("echo $((%d))=done", round))
			if times[i] = append(times[i], time.Since(begun)); !strings.Contains(screen, fmt.Sprintf("\n%d=done", round)) {
				stale[i]++
			}
		}
	}
	if b.err != nil {
		return nil
	}
	var medians [len(trips)]float64
	for i, name := range [...]string{"send, output", "tmux send-keys, capture-pane"} {
		slices.Sort(times[i])
		medians[i] = times[i][rounds/2].Seconds() * 1000
		fmt.Printf("%-30s median %5.1f ms, %d of %d screens stale\n", name, medians[i], stale[i], rounds)
	}
	ratio := medians[0] / medians[1]
	fmt.Printf("%-30s %.2f (goal: at most %d)\n", "ratio", ratio, roundTripGoal)
	if ratio > roundTripGoal || stale[0] > 0 {
		return errors.New("the round trip missed its goal")
	}
	return nil
}

// flood reads the daemon's memory without readers, and then twice with them: a backlog would grow between those two.
func (b *bench) flood(phase time.Duration) error {
	id := b.ours("create", "--size", "200x50", "seq -f %0199g 1e12")
	record, err := discovery.Home(b.dir).Read()
	if err = errors.Join(b.err, err); err != nil {
		return err
	}
	resident := func() float64 {
		select {
		case <-time.After(phase):
		case <-b.ctx.Done():
		}
		kibibytes, _ := strconv.ParseFloat(b.execute("ps", "-o", "rss=", "-p", strconv.Itoa(record.PID)), 64)
		return kibibytes / 1024
	}
	alone := resident()

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var received byteCounter
	for i := range readers {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, record.URL()+"/sse/"+id, nil)
		if err != nil {
			return err
		}
		request.Header.Set("Authorization", "Bearer "+record.Token)
		response, err := new(http.Transport).RoundTrip(request) //nolint:bodyclose // cancel closes it
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			return errors.New("a reader got " + response.Status)
		}
		// Every second reader takes nothing.
		if i%2 == 0 {
			go func() { _, _ = io.Copy(&received, response.Body) }()
		}
	}
	first, second := resident(), resident()
	if b.ours("status", id) != "running" {
		return errors.Join(b.err, errors.New("the flood ended early"))
	}
	fmt.Printf("%-30s %.0f MiB alone; with %d readers, half of them stalled, %.0f MiB and %v later %.0f MiB (%.0f MiB streamed)\n",
		"daemon in a flood", alone, readers, first, phase, second, float64(received.Load())/(1<<20))
	fmt.Printf("%-30s %.2f of alone, %.2f of the first reading\n", "ratio", second/alone, second/first)
	return nil
}

type byteCounter struct{ atomic.Int64 }

func (c *byteCounter) Write(data []byte) (int, error) {
	c.Add(int64(len(data)))
	return len(data), nil
}
