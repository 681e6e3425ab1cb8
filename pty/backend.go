package pty

import (
	"context"
	"syscall"
)

// backend is what an operating system gives for one program: its terminal, and its process tree. Each system has a
// startBackend, and the rest of the package is the same everywhere.
type backend interface {
	pid() int

	// read takes output without waiting. It gives 0 if there is none for now, and an error at its end.
	read(buffer []byte) (int, error)
	// awaitOutput calls take, and again whenever there may be output, until it returns true.
	awaitOutput(take func() bool) error
	// write waits for room until ctx ends or the program exits. What fits is sent even if ctx has ended.
	write(ctx context.Context, input []byte) (int, error)
	// hasUnreadInput ignores an unfinished canonical line, which the program cannot read.
	hasUnreadInput() bool
	// refusesOutput says whether a write by the program would wait.
	refusesOutput() bool
	// isStopped says whether the program or its foreground job is suspended.
	isStopped(program int) bool
	resize(width, height int) error
	signal(signal syscall.Signal) error
	discipline() Discipline
	// hangUp closes our end of the terminal. isHeldBy says whether a thread's process has the other open.
	hangUp()
	isHeldBy(tid int) bool

	newInspector() inspector
	companions() companionSet

	// awaitExit calls exited before it makes a waiting write fail.
	awaitExit(exited func(Exit))
	// awaitTree returns once the program and all its descendants are gone.
	awaitTree()
	// close ends the tree, waits for treeGone, and frees the terminal. Its error tells what may have survived.
	close(treeGone <-chan struct{}) (leftovers error)
}
