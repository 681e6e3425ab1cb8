package session

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// Activity says what the program is doing. If it has exited, all that it wrote is on the screen.
func (s *Session) Activity(ctx context.Context) pty.Activity {
	activity := s.process.Activity(ctx)
	if activity.Kind == pty.Exited {
		<-s.Ended()
	}
	return activity
}

// Members lists the program's processes.
func (s *Session) Members() []pty.Member { return s.process.Members() }

// TimerPending says whether the last input set off a timer that is still running.
func (s *Session) TimerPending() bool { return s.Activity(s.life).TimerPending }

// activityInterval is the time between two looks during a wait that is not for an activity.
func activityInterval(waited time.Duration) time.Duration {
	return max(100*time.Millisecond, waited/16)
}

var activityWords = map[pty.ActivityKind]string{
	pty.Stopped: "stopped", pty.Computing: "computing", pty.Network: "waiting on the network",
	pty.Timer: "waiting for a timer", pty.Input: "waiting for input", pty.Blocked: "blocked",
}

// DescribeActivity gives a sentence such as "less has been waiting for input for 4.9 s". It is "" for a program that
// has exited, or that cannot be seen into.
func (s *Session) DescribeActivity(activity pty.Activity) string {
	doing, known := activityWords[activity.Kind]
	if !known {
		return ""
	}
	who := cmp.Or(fault.Brief(activity.Foreground), "the program")
	sentence := who + " is " + doing
	if length := (s.Elapsed() - activity.Since).Round(100 * time.Millisecond); length > 0 {
		sentence = fmt.Sprintf("%s has been %s for %v s", who, doing, length.Seconds())
	}
	if activity.Detail != "" {
		sentence += " (" + activity.Detail + ")"
	}
	return sentence
}
