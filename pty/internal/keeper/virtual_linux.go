//go:build linux && (amd64 || arm64)

package keeper

import (
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
)

// runOnVirtualClock is run for a keeper whose main thread traces the tree. Only that thread can wait for it.
func runOnVirtualClock(spec Spec) {
	// They follow the descriptors that every keeper inherits.
	const masterFD, pageFD = terminalFD + 1, terminalFD + 2
	syscall.CloseOnExec(masterFD)
	syscall.CloseOnExec(pageFD)
	// The clock sees only the gate start, and would take the program for a child that does without its rights.
	if spec.Companions > 0 && clock.GainsRights(spec.Args[1]) {
		reportFailure(clock.Privileged)
		return
	}
	files, owner := inherit(spec, pageFD+1), &clockOwner{hungUp: make(chan struct{})}
	supervisor := clock.NewSupervisor(
		clock.Files{Link: linkFD, Terminal: terminalFD, Master: masterFD, Page: pageFD, Pipes: files.outputs()}, owner)
	if owner.keeper = start(spec, files, supervisor.Launch); owner.keeper == nil {
		return
	}
	go func() {
		<-owner.hungUp
		owner.keeper.tearDown()
		syscall.Exit(0)
	}()
	supervisor.Run()
	send(Report{Kind: Emptied})
}

type clockOwner struct {
	keeper *keeper
	hungUp chan struct{}
}

func (*clockOwner) Rested(serial uint32) { send(Report{Kind: Rested, Value: serial}) }

func (*clockOwner) Exited(status syscall.WaitStatus) {
	send(Report{Kind: Exited, Value: uint32(status)})
}

func (o *clockOwner) Ended(pid int, status syscall.WaitStatus) { o.keeper.noteEnd(pid, status) }

func (o *clockOwner) HungUp() { close(o.hungUp) }
