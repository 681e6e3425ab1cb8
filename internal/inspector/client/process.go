package client

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

const (
	// A server has exitGrace to end after its input closes, and termGrace after SIGTERM.
	exitGrace = 500 * time.Millisecond
	termGrace = time.Second
	// drainGrace bounds the wait for output that a descendant in another process group still holds open.
	drainGrace = time.Second
	maxLogLine = 4096
)

// A process is a stdio server and its process group.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	exited        chan struct{}
	drained       chan struct{} // closed once all of stderr is in the journal
	stop          func()
}

func startProcess(target Target, journal *Journal) (*process, error) {
	if target.Dir != "" {
		if info, err := os.Stat(target.Dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the working folder %s is not there", target.Dir)
		}
	}
	cmd := exec.Command("/bin/sh", "-c", target.Command)
	cmd.Dir = target.Dir
	cmd.Env = append(cmd.Environ(), target.Env...)
	// With no controlling terminal the server cannot write to the person's through /dev/tty.
	host.Detach(cmd)

	var reads, writes [3]*os.File
	var err error
	for i := 0; i < len(reads) && err == nil; i++ {
		reads[i], writes[i], err = os.Pipe()
	}
	if err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = reads[0], writes[1], writes[2]
		err = cmd.Start()
	}
	closeAll(reads[0], writes[1], writes[2])
	if err != nil {
		closeAll(writes[0], reads[1], reads[2])
		return nil, err
	}
	p := &process{cmd: cmd, stdin: writes[0], stdout: reads[1], exited: make(chan struct{}), drained: make(chan struct{})}
	p.stop = sync.OnceFunc(p.terminate)
	go p.logStderr(reads[2], journal)
	go p.reap(reads[2])
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (p *process) logStderr(stderr *os.File, journal *Journal) {
	defer close(p.drained)
	defer stderr.Close()
	reader := bufio.NewReaderSize(stderr, maxLogLine)
	for {
		line, _, err := reader.ReadLine()
		if err != nil {
			return
		}
		if text := string(line); strings.TrimSpace(text) != "" {
			journal.add(Log, &Entry{Source: Stderr, Text: text})
		}
	}
}

// reap waits for the process, and takes what is left of its group with it.
func (p *process) reap(stderr *os.File) {
	_ = p.cmd.Wait()
	host.SignalGroup(p.cmd.Process, syscall.SIGKILL)
	close(p.exited)
	deadline := time.Now().Add(drainGrace)
	_ = stderr.SetReadDeadline(deadline)
	_ = p.stdout.SetReadDeadline(deadline)
}

func (p *process) terminate() {
	_ = p.stdin.Close()
	if !within(exitGrace, p.exited) {
		host.SignalGroup(p.cmd.Process, syscall.SIGTERM)
		if !within(termGrace, p.exited) {
			host.SignalGroup(p.cmd.Process, syscall.SIGKILL)
			within(termGrace, p.exited)
		}
	}
	within(2*drainGrace, p.drained)
	_ = p.stdout.Close()
}

// ending says how the process ended. It is called when the connection is gone, a moment before the process is.
func (p *process) ending() string {
	if !within(exitGrace+termGrace, p.exited) {
		return "the server closed its stdin or stdout"
	}
	<-p.drained
	if signal := host.EndingSignal(p.cmd.ProcessState); signal != 0 {
		return fmt.Sprintf("the server was ended by signal %d (%v)", int(signal), signal)
	}
	return fmt.Sprintf("the server exited with status %d", p.cmd.ProcessState.ExitCode())
}

// within reports whether event happens before the time is up.
func within(limit time.Duration, event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-time.After(limit):
		return false
	}
}
