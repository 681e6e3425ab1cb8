//go:build unix

package pty

import (
	"cmp"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/keeper"
	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// A keeper reports an end at once, unless somebody has stopped or killed it.
const reportPatience = time.Second

// gate is this side of a process that waits to become what spec says. See keeper.GateVariable.
type gate struct {
	link *os.File
	spec keeper.Spec
}

// open returns once the gate has become the program.
func (g gate) open(mark proc.Mark) error {
	defer g.link.Close()
	g.spec.Mark = mark
	if _, err := g.link.Write(g.spec.Encode()); err != nil {
		return err
	}
	var data [keeper.ReportSize]byte
	if _, err := io.ReadFull(g.link, data[:]); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	return startError(keeper.DecodeReport(data), g.spec.Path)
}

// unixCompanion is one companion.
type unixCompanion struct {
	gate    gate
	output  *os.File
	deliver func(output []byte)
	// reading spans a read and its delivery, so that an empty pipe means that all has been delivered.
	reading sync.Mutex
	buffer  [chunkSize]byte
}

// unixCompanions are a program's companions, and its own gate.
type unixCompanions struct {
	list        []*unixCompanion
	programGate gate
	keeper      *keeperLink
	readers     sync.WaitGroup
	// lent are the files that were opened only for the keeper to inherit.
	lent []*os.File
}

// prepare turns spec into that of a gate, if there are companions, and gives the files that the keeper must inherit.
func (c *unixCompanions) prepare(companions []Companion, spec *keeper.Spec) (files []*os.File, err error) {
	if len(companions) == 0 {
		return nil, nil
	}
	self, err := ownExecutable()
	if err != nil {
		return nil, err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	c.lent = append(c.lent, null)
	gateLink, err := c.newGate(&c.programGate,
		keeper.Spec{Path: spec.Path, Dir: spec.Dir, Args: spec.Args, Env: spec.Env})
	if err != nil {
		return nil, err
	}
	files = append(files, gateLink)
	for _, config := range companions {
		companion := &unixCompanion{deliver: config.Output}
		c.list = append(c.list, companion)
		becomes := keeper.Spec{Path: cmp.Or(config.Path, self), Dir: config.Dir, Args: config.Args, Env: config.Env}
		if gateLink, err = c.newGate(&companion.gate, becomes); err != nil {
			return nil, err
		}
		var output *os.File
		if companion.output, output, err = os.Pipe(); err != nil {
			return nil, err
		}
		c.lent = append(c.lent, output)
		files = append(files, cmp.Or(config.Input, null), output, output, gateLink, cmp.Or(config.Extra, null))
	}
	// The program's path lets the keeper see whether it can be on the clock, and shows in ps.
	spec.Args, spec.Path, spec.Dir = []string{"tui-gate", spec.Path}, self, loader.folder()
	spec.Env, spec.Companions = helperEnvironment(keeper.GateVariable), len(companions)
	return files, nil
}

func (c *unixCompanions) newGate(g *gate, becomes keeper.Spec) (theirs *os.File, err error) {
	g.spec = becomes
	if g.link, theirs, err = socketPair(); err == nil {
		c.lent = append(c.lent, theirs)
	}
	return theirs, err
}

// follow comes after the start of the keeper.
func (c *unixCompanions) follow(link *keeperLink) {
	c.keeper = link
	c.takeBackFiles()
	for _, companion := range c.list {
		c.readers.Go(companion.readOutput)
	}
}

func (c *unixCompanions) takeBackFiles() {
	for _, file := range c.lent {
		_ = file.Close()
	}
	c.lent = nil
}

// close comes after the end of the tree, or a start that failed.
func (c *unixCompanions) close() {
	c.takeBackFiles()
	if c.keeper != nil {
		c.drain()
	}
	// Closing a nil file, or a closed one, does no harm.
	_ = c.programGate.link.Close()
	for _, companion := range c.list {
		_, _ = companion.gate.link.Close(), companion.output.Close()
	}
	c.readers.Wait()
}

func (c *unixCompanions) release(index int) error {
	defer c.keeper.keepRunning()()
	return c.list[index].gate.open(c.keeper.mark.OfCompanions())
}

func (c *unixCompanions) releaseProgram() error {
	defer c.keeper.keepRunning()()
	return c.programGate.open(c.keeper.mark)
}

func (c *unixCompanions) exit(index int) (Exit, bool) {
	state := c.keeper.companions[index]
	if !isClosed(state.ended) && !c.keeper.hungUp.Load() && proc.HasEnded(state.pid) {
		select {
		case <-state.ended:
		case <-time.After(reportPatience):
		}
	}
	if !isClosed(state.ended) {
		return Exit{}, false
	}
	return state.exit, true
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (c *unixCompanions) drain() {
	for _, companion := range c.list {
		for total, n := 0, 1; n > 0 && total < maxDrainBytes; total += n {
			n, _ = companion.readChunk()
		}
	}
}

// readChunk delivers what one read gives. It returns 0 if there is nothing for now, and an error at the end of output.
func (c *unixCompanion) readChunk() (n int, err error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	if n, err = readWithoutWaiting(c.output, c.buffer[:]); n > 0 {
		c.deliver(c.buffer[:n])
	}
	return n, err
}

func (c *unixCompanion) readOutput() {
	conn, err := c.output.SyscallConn()
	ended := false
	take := func(uintptr) bool {
		n, err := c.readChunk()
		ended = err != nil
		return ended || n > 0
	}
	for err == nil && !ended {
		err = conn.Read(take)
	}
}
