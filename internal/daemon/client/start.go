package client

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// IdleVariable holds the seconds without sessions after which a daemon leaves.
const IdleVariable = "MCP_TUI_IDLE_EXIT_S"

const startedIdleSeconds = "600"

// Starter gives a Find that starts a daemon, with these flags for serve, if there is none.
func Starter(flags ...string) Finder {
	return func(ctx context.Context, home discovery.Home) (*Client, error) { return findOrStart(ctx, home, flags) }
}

func findOrStart(ctx context.Context, home discovery.Home, flags []string) (*Client, error) {
	if c, err := Find(ctx, home); !IsAbsent(err) {
		return c, err
	}
	release, err := home.Take(ctx, discovery.StartLock, nil)
	if err != nil {
		return nil, err
	}
	defer release()
	if c, err := Find(ctx, home); !IsAbsent(err) {
		return c, err
	}
	startErr := start(home, flags)
	// Ours may have failed because one that a person started came first.
	c, err := Find(ctx, home)
	if IsAbsent(err) {
		return nil, fmt.Errorf("the daemon did not start: %s", cmp.Or(startErr, err).Error())
	}
	return c, err
}

// start returns once the daemon listens, or has failed.
func start(home discovery.Home, flags []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(home.LogFile(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	// The toolset is that of the daemon's own MCP route, whatever this client uses.
	command := exec.Command(self, append([]string{"serve", "--toolset=full"}, flags...)...)
	command.Env = append(os.Environ(), discovery.Variable+"="+string(home), IdleVariable+"="+cmp.Or(os.Getenv(IdleVariable), startedIdleSeconds))
	command.Dir, command.Stderr = lastingFolder(), log
	host.Detach(command)
	announcement, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	// Whoever waits for a script's pipe to close, or for its lock, would otherwise wait for the daemon.
	host.KeepInheritedFiles()
	if err := command.Start(); err != nil {
		return err
	}
	if _, err := bufio.NewReader(announcement).ReadString('\n'); err == nil {
		go func() { _ = command.Wait() }()
		return nil
	}
	err = command.Wait()
	if said, _ := os.ReadFile(home.LogFile()); len(said) > 0 {
		return errors.New(strings.TrimPrefix(strings.TrimSpace(string(said)), version.Name+": "))
	}
	return err
}

// lastingFolder is not the caller's, which the daemon would keep from being unmounted.
func lastingFolder() string {
	if home, err := os.UserHomeDir(); err == nil && host.CanEnter(home) {
		return home
	}
	return "/"
}
