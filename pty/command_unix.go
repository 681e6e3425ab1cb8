//go:build unix

package pty

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/keeper"
)

func startCommandTree(config CommandConfig) (commandTree, error) {
	if strings.ContainsRune(config.Dir+strings.Join(slices.Concat(config.Args, config.Env), ""), 0) {
		return nil, errors.New("a command, its folder and its environment cannot hold a NUL character")
	}
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	spec := keeper.Spec{Path: config.Path, Dir: config.Dir, Args: config.Args, Env: config.Env, NoTerminal: true}
	link, _, err := startKeeper(spec, []*os.File{null, config.Stdout, config.Stderr})
	return link, err
}

// hasOrphans asks Linux for the children of the keeper, whose main thread adopts them.
func (l *keeperLink) hasOrphans() bool {
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", l.pid))
	return err != nil || len(children) > 0
}
