package pty

import "github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"

// addVirtualTimers gives threads the timeouts that a virtual clock has taken over, which the kernel does not see.
func (p *Process) addVirtualTimers(threads []judge.Thread) {
	if !p.onVirtualClock() {
		return
	}
	for _, timer := range p.clock.control.timers() {
		for i := range threads {
			if t := &threads[i]; t.TID == timer.TID && t.State == judge.Asleep && (t.Due == 0 || timer.Due < t.Due) {
				t.Timeout, t.Due, t.CountsDown = max(timer.Due-timer.Set, 1), timer.Due, false
			}
		}
	}
}
