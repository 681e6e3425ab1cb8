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
	program, err := start(spec, supervisor.Launch)
	if reason, unsupported := err.(clock.Unsupported); unsupported { //nolint:errorlint // it comes bare
		send(Report{Kind: Unsupported, Value: uint32(reason)})
		return
	}
	if !reportStart(program, err) {
		return
	}
	k := newKeeper(program)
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

func (o clockOwner) HungUp() { close(o.hungUp) }
