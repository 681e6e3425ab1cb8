package inspector

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// openerGrace is how long a failure of the opener is waited for. One that is the browser itself keeps running.
const openerGrace = 2 * time.Second

// OpenInBrowser opens a web page that the person has chosen to open.
func OpenInBrowser(address string) error {
	usual := []string{"xdg-open", "wslview"}
	if runtime.GOOS == "darwin" {
		usual = []string{"open"}
	}
	installed := slices.IndexFunc(usual, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	command := exec.Command(cmp.Or(os.Getenv("BROWSER"), usual[max(installed, 0)]), address)
	// Ctrl+C in the inspector must not end the browser.
	host.Detach(command)
	if err := command.Start(); errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not installed; BROWSER names another program", command.Args[0])
	} else if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s: %w", command.Args[0], err)
		}
	case <-time.After(openerGrace):
	}
	return nil
}
