package scenario

import (
	"net"
	"os/exec"
	"sync"
	"testing"
)

func TestALentPortIsFreeWhileOtherTestsStartPrograms(t *testing.T) {
	var starters sync.WaitGroup
	defer starters.Wait()
	done := make(chan struct{})
	defer close(done)
	for range 4 {
		starters.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
					_ = exec.Command("true").Run()
				}
			}
		})
	}
	for range 1000 {
		port, err := lendPort()
		if err != nil {
			t.Fatal(err)
		}
		// It stays lent until the end, since a child may hold this listener too.
		defer lentPorts.Delete(port)
		listener, err := net.Listen("tcp4", "127.0.0.1:"+port)
		if err != nil {
			t.Fatal(err)
		}
		_ = listener.Close()
	}
}
