package scenario

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// The systems give connections, and servers that ask for any port, numbers from 32768 or 49152 up. One of those could
// be taken again before the test's server has started.
const firstPort, portCount = 20000, 12000

// lentPorts holds the ports of the tests that are running.
var lentPorts sync.Map

// portsOf lists the references to ports, each once.
func portsOf(steps []*step) (ports []reference) {
	for _, s := range steps {
		for _, r := range s.references() {
			if r.isPort() && !slices.Contains(ports, r) {
				ports = append(ports, r)
			}
		}
	}
	return ports
}

// lendPorts gives each reference a free port of its own, until giveBack.
func lendPorts(references []reference) (ports map[reference]string, giveBack func(), err error) {
	ports = map[reference]string{}
	giveBack = func() {
		for _, port := range ports {
			lentPorts.Delete(port)
		}
	}
	for _, r := range references {
		if ports[r], err = lendPort(); err != nil {
			break
		}
	}
	return ports, giveBack, err
}

func lendPort() (port string, err error) {
	const tries = 100
	err = errors.New("all that were tried are in use")
	for range tries {
		number := firstPort + rand.IntN(portCount)
		port = strconv.Itoa(number)
		if _, taken := lentPorts.LoadOrStore(port, true); taken {
			continue
		}
		if err = host.TryPort(number); err == nil {
			return port, nil
		}
		lentPorts.Delete(port)
	}
	return "", errors.Join(errors.New("no free port was found"), err)
}
