//go:build unix

package pty

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/keeper"
)

// unixBackend is a program on a pseudo-terminal, below a keeper.
type unixBackend struct {
	*terminal
	keeper  *keeperLink
	program int
	beside  *unixCompanions
}

func startBackend(config Config) (backend, error) { return startUnixBackend(config, nil) }

// startUnixBackend uses the real clock, unless it is given the page of a virtual one.
func startUnixBackend(config Config, clockPage *os.File) (*unixBackend, error) {
	terminal, err := openTerminal(config.Width, config.Height)
	if err != nil {
		return nil, fmt.Errorf("open a terminal: %w", err)
	}
	spec := keeper.Spec{Path: config.Path, Dir: config.Dir, Args: config.Args, Env: config.Env, VirtualClock: clockPage != nil}
	files := []*os.File{terminal.slave}
	if spec.VirtualClock {
		files = append(files, terminal.master, clockPage)
	}
	b := &unixBackend{terminal: terminal, beside: &unixCompanions{}}
	companionFiles, err := b.beside.prepare(config.Companions, &spec)
	if err == nil {
		b.keeper, b.program, err = startKeeper(spec, append(files, companionFiles...))
	}
	if err != nil {
		b.beside.close()
		return nil, errors.Join(err, terminal.master.Close(), terminal.slave.Close())
	}
	b.beside.follow(b.keeper)
	return b, nil
}

func (b *unixBackend) companions() companionSet { return b.beside }

func (b *unixBackend) pid() int { return b.program }

func (b *unixBackend) newInspector() inspector { return newInspector(b) }

func (b *unixBackend) awaitExit(exited func(Exit)) {
	defer b.release()
	exited(b.keeper.awaitExit())
}

func exitOf(status syscall.WaitStatus) Exit {
	if status.Signaled() {
		return Exit{Signal: status.Signal()}
	}
	return Exit{Code: status.ExitStatus()}
}

func (b *unixBackend) awaitTree() { b.keeper.wait() }

func (b *unixBackend) close(treeGone <-chan struct{}) error {
	defer b.master.Close()
	defer b.beside.close()
	return b.keeper.end(treeGone)
}
