package pty

import (
	"os"
	"sync"
	"time"
)

// A keeper that has nothing left is gone within this time, unless the machine is overloaded.
const emptyingTime = 20 * time.Millisecond

// CommandConfig is a program to run without a terminal. It reads nothing.
type CommandConfig struct {
	Path, Dir      string
	Args, Env      []string
	Stdout, Stderr *os.File
}

// Command is a program without a terminal. Like a Process it runs below a keeper, so all that it starts ends with it.
type Command struct {
	exit         Exit
	exited, gone chan struct{}
	close        func() error
	tree         commandTree
}

// StartCommand starts a program, which the caller must Close.
func StartCommand(config CommandConfig) (*Command, error) {
	tree, err := startCommandTree(config)
	if err != nil {
		return nil, err
	}
	c := &Command{tree: tree, exited: make(chan struct{}), gone: make(chan struct{})}
	c.close = sync.OnceValue(func() error { return tree.end(c.gone) })
	go func() {
		c.exit = tree.awaitExit()
		close(c.exited)
		tree.wait()
		close(c.gone)
	}()
	return c, nil
}

// commandTree is the system's side of a Command.
type commandTree interface {
	awaitExit() Exit
	// hasOrphans follows awaitExit. It may be true where that cannot be told.
	hasOrphans() bool
	// wait follows awaitExit, and returns once no process is left.
	wait()
	// end ends every process. gone is closed after wait.
	end(gone <-chan struct{}) error
}

// Wait returns once the program itself has ended.
func (c *Command) Wait() Exit {
	<-c.exited
	return c.exit
}

// LeftSomething follows Wait, and says whether anything that the program started is still running.
func (c *Command) LeftSomething() bool {
	if c.tree.hasOrphans() {
		select {
		case <-c.gone:
		case <-time.After(emptyingTime):
			return true
		}
	}
	return false
}

// Gone is closed once the program and all that it started have ended.
func (c *Command) Gone() <-chan struct{} { return c.gone }

// Close ends the program and all that it started. The error says what could not be ended.
func (c *Command) Close() error { return c.close() }
