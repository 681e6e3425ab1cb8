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
	owner := clockOwner{hungUp: make(chan struct{})}
	supervisor := clock.NewSupervisor(clock.Files{Link: linkFD, Terminal: terminalFD, Master: masterFD, Page: pageFD}, owner)
	k := start(spec, inherit(spec, pageFD+1), supervisor.Launch)
	if k == nil {
		return
	}
	go func() {
		<-owner.hungUp
		k.tearDown()
		syscall.Exit(0)
	}()
	supervisor.Run()
	send(Report{Kind: Emptied})
}

type clockOwner struct{ hungUp chan struct{} }

func (clockOwner) Rested(serial uint32) { send(Report{Kind: Rested, Value: serial}) }

func (clockOwner) Exited(status syscall.WaitStatus) {
	send(Report{Kind: Exited, Value: uint32(status)})
}

func (clockOwner) Ended(int, syscall.WaitStatus) {}

func (o clockOwner) HungUp() { close(o.hungUp) }
