//go:build unix

package pty

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/keeper"
	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// keeperLink is this side of a running keeper.
type keeperLink struct {
	process *os.Process
	pid     int
	socket  *os.File
	mark    proc.Mark

	// verdict is Emptied or GaveUp, once the keeper has said either.
	verdict   keeper.ReportKind
	survivors []int
	rested    func(serial uint32)

	// companions is complete once the program has started.
	companions []*companionState
	hungUp     atomic.Bool
}

// companionState is what a keeper has reported of a companion. exit is valid once ended is closed.
type companionState struct {
	pid   int
	ended chan struct{}
	exit  Exit
}

// startKeeper starts a keeper, which starts the program on the terminal that is the first of the files.
func startKeeper(spec keeper.Spec, files []*os.File) (link *keeperLink, program int, err error) {
	if link, err = spawnKeeper(files); err != nil {
		return nil, 0, fmt.Errorf("start the helper process: %w", err)
	}
	defer link.keepRunning()()
	link.mark = proc.NewMark(rand.Uint64())
	spec.Mark = link.mark
	var report keeper.Report
	if _, err = link.socket.Write(spec.Encode()); err == nil {
		report, err = link.receive()
	}
	if err == nil && report.Kind == keeper.Started {
		return link, int(report.Value), nil
	}
	link.hangUp()
	link.wait()
	if err != nil {
		return nil, 0, fmt.Errorf("the helper process ended before it started the program: %w", err)
	}
	return nil, 0, startError(report, spec.Path)
}

// startError reads the report of a start that failed.
func startError(report keeper.Report, path string) error {
	if report.Kind == keeper.Unsupported {
		return unsupportedError(clock.Unsupported(report.Value).Error())
	}
	return &os.PathError{Op: "execute", Path: path, Err: syscall.Errno(report.Value)}
}

// loaderSettings is what the dynamic loader needed to start this binary, and so needs to start it again.
type loaderSettings struct {
	variables []string
	// firstFolder is where relative paths in the variables start.
	firstFolder string
}

// loader is read at once, since a test may change its environment and folder.
var loader = readLoaderSettings()

func readLoaderSettings() (settings loaderSettings) {
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "LD_") || strings.HasPrefix(variable, "DYLD_") || strings.HasPrefix(variable, "GLIBC_TUNABLES=") {
			settings.variables = append(settings.variables, variable)
		}
	}
	if settings.variables != nil {
		settings.firstFolder, _ = os.Getwd()
	}
	return settings
}

func (s loaderSettings) folder() string {
	if unix.Access(s.firstFolder, unix.X_OK) != nil {
		return "/"
	}
	return s.firstFolder
}

// helperEnvironment is that of this binary when it is run again, in the role that the variable names.
func helperEnvironment(variable string) []string {
	return append([]string{variable + "=1", "GOMAXPROCS=1", "GORACE=atexit_sleep_ms=0"}, loader.variables...)
}

func spawnKeeper(files []*os.File) (*keeperLink, error) {
	self, err := ownExecutable()
	if err != nil {
		return nil, err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	process, err := os.StartProcess(self, []string{"tui-keeper"}, &os.ProcAttr{
		Dir:   loader.folder(),
		Env:   helperEnvironment(keeper.Variable),
		Files: append([]*os.File{null, null, null, theirs}, files...),
		// A session of its own keeps it clear of signals meant for the server's terminal or process group.
		Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return nil, errors.Join(err, ours.Close())
	}
	return &keeperLink{process: process, pid: process.Pid, socket: ours}, nil
}

func socketPair() (ours, theirs *os.File, err error) {
	// macOS cannot create the pair close-on-exec, so no fork may come between the two steps.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	unix.CloseOnExec(fds[0])
	unix.CloseOnExec(fds[1])
	// Failing this only costs a thread while the link is read.
	_ = unix.SetNonblock(fds[0], true)
	return os.NewFile(uintptr(fds[0]), "keeper"), os.NewFile(uintptr(fds[1]), "keeper"), nil
}

// receive gives the next report about the program, and takes those about its clock and the rest of the tree.
func (l *keeperLink) receive() (keeper.Report, error) {
	for {
		var data [keeper.ReportSize]byte
		if _, err := io.ReadFull(l.socket, data[:]); err != nil {
			return keeper.Report{}, err
		}
		switch report := keeper.DecodeReport(data); report.Kind {
		case keeper.Survivor:
			l.survivors = append(l.survivors, int(report.Value))
		case keeper.Emptied, keeper.GaveUp:
			l.verdict = report.Kind
		case keeper.Rested:
			l.rested(report.Value)
		case keeper.CompanionStarted:
			l.companions = append(l.companions, &companionState{pid: int(report.Value), ended: make(chan struct{})})
		case keeper.CompanionExited:
			index, status := report.Companion()
			l.companions[index].exit = exitOf(status)
			close(l.companions[index].ended)
		default:
			return report, nil
		}
	}
}

// keepRunning continues the keeper until stop is called. The program can stop its parent at any moment, and whoever
// waits for a stopped keeper would wait for ever.
func (l *keeperLink) keepRunning() (stop func()) {
	const interval = 50 * time.Millisecond
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(interval):
				// An os.Process refuses signals once it was waited for.
				_ = l.process.Signal(syscall.SIGCONT)
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}

// awaitExit returns once the program itself has ended.
func (l *keeperLink) awaitExit() Exit {
	report, err := l.receive()
	if err != nil {
		// A keeper that is killed takes the program with it.
		return Exit{Signal: syscall.SIGKILL}
	}
	return exitOf(syscall.WaitStatus(report.Value))
}

// end ends the tree, and says what is left of it. gone is closed once wait has returned.
func (l *keeperLink) end(gone <-chan struct{}) error {
	defer l.keepRunning()()
	l.hangUp()
	<-gone
	return l.leftovers()
}

// hangUp tells the keeper to end the tree. Reports can still be received.
func (l *keeperLink) hangUp() {
	l.hungUp.Store(true)
	// This fails only if the keeper has already left, and its number then may be a stranger's.
	_ = control(l.socket, func(fd int) error { return unix.Shutdown(fd, unix.SHUT_WR) })
}

// wait returns once the keeper has left, which it does when its tree is empty.
func (l *keeperLink) wait() {
	// Waiting on the socket first holds no thread.
	for err := error(nil); err == nil; {
		_, err = l.receive()
	}
	_, _ = l.process.Wait()
	_ = l.socket.Close()
}

// leftovers follows wait. If the keeper was killed, it ends the tree in its place.
func (l *keeperLink) leftovers() error {
	if l.verdict == keeper.Emptied {
		return nil
	}
	survivors := l.survivors
	if l.verdict != keeper.GaveUp {
		if survivors = keeper.EndMarked(l.mark); len(survivors) == 0 {
			if l.mark.FindsAll() {
				return nil
			}
			return errors.New("the helper process that watched the program was killed, and this system does not show " +
				"whether any process that the program started is still running")
		}
	}
	which := ""
	if len(survivors) > 0 {
		which = " (process IDs " + strings.Trim(fmt.Sprint(survivors), "[]") + ")"
	}
	return fmt.Errorf("some of the program's processes are still running%s: they belong to another user, "+
		"are hidden in /proc, or are stuck in the kernel", which)
}
