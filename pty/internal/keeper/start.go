//go:build unix

package keeper

import (
	"slices"
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
)

// These are the places of a companion's files, among those that the keeper inherits for it and in the companion itself.
const (
	companionOutput = 1
	// CompanionFiles counts them: standard input, output and error, the link to its gate, and one for its own use.
	CompanionFiles = 5
)

// launcher starts a child of the keeper.
type launcher func(path string, args []string, attributes *syscall.ProcAttr) (pid int, err error)

// inherited are the descriptors that follow the terminal, and the clock's if there are any.
type inherited struct {
	// gateLink is the program's, if it has companions.
	gateLink   []uintptr
	companions [][]uintptr
}

func inherit(spec Spec, firstFD int) (files inherited) {
	syscall.CloseOnExec(linkFD)
	syscall.CloseOnExec(terminalFD)
	if spec.Companions == 0 {
		return files
	}
	fds := make([]uintptr, 1+spec.Companions*CompanionFiles)
	for i := range fds {
		fds[i] = uintptr(firstFD + i)
		syscall.CloseOnExec(firstFD + i)
	}
	return inherited{gateLink: fds[:1], companions: slices.Collect(slices.Chunk(fds[1:], CompanionFiles))}
}

// outputs lists the pipes that the companions write to. The keeper never closes them.
func (f inherited) outputs() (fds []int) {
	for _, files := range f.companions {
		fds = append(fds, int(files[companionOutput]))
	}
	return fds
}

// start launches the program and its companions, and reports how that went. It is nil if nothing was started.
func start(spec Spec, files inherited, launch launcher) *keeper {
	spec.Mark.Apply()
	onTerminal := prepare()
	defer ignoreTermination()
	launchOn := func(fds []uintptr, system *syscall.SysProcAttr) (int, error) {
		return launch(spec.Path, spec.Args, &syscall.ProcAttr{Dir: spec.Dir, Env: spec.Env, Files: fds, Sys: system})
	}
	offTerminal := *onTerminal
	offTerminal.Setctty = false

	streams, system := []uintptr{terminalFD, terminalFD, terminalFD}, onTerminal
	if spec.NoTerminal {
		streams, system = []uintptr{terminalFD, terminalFD + 1, terminalFD + 2}, &offTerminal
		for _, fd := range streams {
			syscall.CloseOnExec(int(fd))
		}
	}
	program, err := launchOn(append(streams, files.gateLink...), system)
	if err != nil {
		reportFailure(err)
		return nil
	}
	for _, fd := range files.gateLink {
		_ = syscall.Close(int(fd))
	}

	var companions []int
	for _, fds := range files.companions {
		pid, err := launchOn(fds, &offTerminal)
		if err != nil {
			// The server hangs up at this, which ends those that have started.
			reportFailure(err)
			return newKeeper(program, companions)
		}
		for place, fd := range fds {
			if place != companionOutput {
				_ = syscall.Close(int(fd))
			}
		}
		companions = append(companions, pid)
		send(Report{Kind: CompanionStarted, Value: uint32(pid)})
	}
	send(Report{Kind: Started, Value: uint32(program)})
	return newKeeper(program, companions)
}

func reportFailure(err error) {
	switch err := err.(type) { //nolint:errorlint // they come bare
	case clock.Unsupported:
		send(Report{Kind: Unsupported, Value: uint32(err)})
	case syscall.Errno:
		send(Report{Kind: Failed, Value: uint32(err)})
	default:
		send(Report{Kind: Failed})
	}
}
