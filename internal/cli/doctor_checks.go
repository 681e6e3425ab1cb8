package cli

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

const reportIt = "Please report this, with the whole output."

var doctorChecks = []doctorCheck{
	{"launch", checkLaunch, "It needs /bin/sh and pseudo-terminals. In a container, mount devpts on /dev/pts; on Windows, use WSL."},
	{"settling", checkSettling, reportIt},
	{"timers", checkTimers, reportIt},
	{"activity", checkActivity, reportIt},
	{"teardown", checkTeardown, reportIt},
	{"virtual clock", checkVirtualClock, "Use clock: real. " + reportIt},
	{"fonts", checkFonts, reportIt},
	{"daemon", checkDaemon, "Only shared sessions need it. It needs a loopback network, a temporary folder, and a folder of its own: see " + discovery.Variable + "."},
}

func checkLaunch(c *checkup) diagnosis {
	c.launch(`echo ready; read word; test -t 0 && echo "got $word"; read word`)
	c.call("send_keys", rawjson.NewMember("keys", "ping\n"), rawjson.NewMember("expect", "got ping"))
	return diagnosis{Status: healthy, Detail: "A program starts in a terminal, and reads what is typed."}
}

// judgeWork presses a key that makes a shell draw, do some work in silence and draw again. It says whether the key
// returned with the second drawing, or at least did not claim to have settled.
func judgeWork(c *checkup, work string, arguments ...rawjson.Member) (covered bool) {
	c.launch(`stty -echo; echo ready; read line; echo working; `+work+`; echo finished; read line`, arguments...)
	result := c.call("send_keys", rawjson.NewMember("press", "enter"), rawjson.NewMember("capture", true))
	c.expect("finished")
	return strings.Contains(result.Text("screen"), "finished") || !rawjson.Get[bool](result, "settled")
}

const waitForOutcome = "After a key that starts such work, wait for its outcome with expect."

func checkSettling(c *checkup) diagnosis {
	// Spinning until a signal comes takes as long on every machine. No settle_time keeps the sleep itself from counting.
	const spin = `busy=1; trap busy= USR1; (sleep 0.4; kill -USR1 $$) & while [ "$busy" ]; do :; done`
	covered := judgeWork(c, spin, rawjson.NewMember("settle_time", 0))
	settles := func() bool { return rawjson.Get[bool](c.call("send_keys", rawjson.NewMember("keys", "x")), "settled") }
	if first := settles(); !first && !settles() {
		return diagnosis{
			Status: broken, Detail: "A program that only waits was taken for busy.",
			Remedy: "Unless the machine is overloaded, set MCP_TUI_SETTLE=quiet. " + reportIt,
		}
	}
	if covered {
		return diagnosis{Status: healthy, Detail: "A key waits for a program that computes in silence."}
	}
	return diagnosis{
		Status: limited, Remedy: waitForOutcome,
		Detail: "A key returned while the program was computing: this system cannot be asked, or MCP_TUI_SETTLE is quiet.",
	}
}

func checkTimers(c *checkup) diagnosis {
	if judgeWork(c, "sleep 0.25") {
		return diagnosis{Status: healthy, Detail: "A key waits for a timer that it set off."}
	}
	return diagnosis{Status: limited, Detail: "A key returned before a timer of 0.25 s that it set off.", Remedy: waitForOutcome}
}

func checkTeardown(c *checkup) diagnosis {
	// What survives ends by itself. macOS has no setsid command.
	c.launch(`trap '' HUP; sleep 30 & child=$!
		leave() { if command -v setsid >/dev/null; then exec setsid "$@"; else exec perl -MPOSIX -e 'setsid; exec @ARGV' "$@"; fi; }
		stray=$(leave sh -c 'sleep 30 >/dev/null & echo $!'); echo "ready $child ${stray:-0}."; read line`)
	pids := c.expect(`ready (\d+) (\d+)\.`)
	switch c.call("close_session"); {
	case c.err != nil:
		return diagnosis{}
	case outlives(pids[0]):
		return diagnosis{Status: broken, Detail: "A child that ignores SIGHUP outlived its session.", Remedy: reportIt}
	case pty.SystemLimits().LosesOrphans && !outlives(pids[1]):
		return lostOrphans
	case pids[1] == "0":
		return diagnosis{Status: healthy, Detail: "Closing ends a child that ignores SIGHUP."}
	case outlives(pids[1]):
		return diagnosis{
			Status: limited, Detail: "Closing ends children, but not one that left its session and its parent.",
			Remedy: "If your program starts a daemon, stop that in the test.",
		}
	}
	return diagnosis{Status: healthy, Detail: "Closing ends a child that ignores SIGHUP, and one that left its session and its parent."}
}

// outlives gives the system a moment to reap a process that has ended.
func outlives(pid string) bool {
	number, _ := strconv.Atoi(pid)
	for begun := time.Now(); host.IsRunning(number); <-time.After(5 * time.Millisecond) {
		if time.Since(begun) > time.Second {
			return true
		}
	}
	return false
}

func checkVirtualClock(c *checkup) diagnosis {
	launched := c.launch("echo ready; sleep 3600; echo later; read line", rawjson.NewMember("clock", "auto"))
	if launched.Text("clock") != "virtual" {
		return diagnosis{
			Status: limited, Detail: "There is none: " + launched.Text("clock_reason"),
			Remedy: "Launch with clock: auto, which uses the real clock here.",
		}
	}
	if reason := launched.Text("clock_reason"); reason != "" {
		return diagnosis{Status: limited, Detail: "It runs at real speed: " + reason, Remedy: reportIt}
	}
	c.call("advance_clock", rawjson.NewMember("seconds", 3600))
	c.expect("later")
	if !pty.CanFireTimerfds() {
		return diagnosis{
			Status: limited,
			Detail: "An hour's sleep is skipped. But pidfd_getfd is denied, so the clock runs at real speed for a program " +
				"that uses a timerfd, as Bun does. clock_reason then says so.",
			Remedy: "Allow that call, in Docker with --cap-add SYS_PTRACE.",
		}
	}
	return diagnosis{Status: healthy, Detail: "An hour's sleep is skipped."}
}

func checkFonts(c *checkup) diagnosis {
	c.launch("echo ready; read line")
	c.call("screenshot")
	var lacking []string
	for _, sample := range []struct {
		what string
		char rune
	}{{"Chinese", '中'}, {"Japanese", 'あ'}, {"Korean", '한'}, {"emoji", '😀'}} {
		if !render.HasGlyph(sample.char) {
			lacking = append(lacking, sample.what)
		}
	}
	if lacking == nil {
		return diagnosis{Status: healthy, Detail: "Pictures are drawn, also of Chinese, Japanese, Korean and emoji."}
	}
	return diagnosis{
		Status: limited, Detail: "Pictures are drawn, but no font has " + strings.Join(lacking, ", ") + ". Text results are exact.",
		Remedy: "Install Noto Sans CJK and Noto Color Emoji, which on Debian are fonts-noto-cjk and fonts-noto-color-emoji.",
	}
}

func checkDaemon(c *checkup) diagnosis {
	c.err = tryDaemon(c.ctx)
	return diagnosis{Status: healthy, Detail: "A daemon starts, runs a program and stops."}
}

// tryDaemon leaves the user's own daemon alone, and only tries its folder.
func tryDaemon(ctx context.Context) (err error) {
	usual, err := discovery.FindHome()
	if err == nil {
		err = usual.Prepare()
	}
	if err != nil {
		return err
	}
	folder, err := files.NewScratch()
	if err != nil {
		return err
	}
	defer files.RemoveScratch(folder)
	// Once begun it runs to its end, so that an interrupt leaves no daemon behind.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	home := discovery.Home(folder)
	daemon, err := client.Starter("--port=0")(ctx, home)
	if err != nil {
		// Without a loopback network, it has started and cannot be asked to stop.
		if record, unread := home.Read(); unread == nil {
			if process, lost := os.FindProcess(record.PID); lost == nil {
				_ = process.Kill()
			}
		}
		return err
	}
	defer daemon.Close()
	defer func() { err = errors.Join(err, daemon.Stop(ctx)) }()
	result, err := daemon.Call(ctx, wire.Call{Tool: "launch_tui", Arguments: rawjson.Object{rawjson.NewMember("command", "read line")}.Raw()})
	if result.Error != "" {
		return errors.New(result.Error)
	}
	return err
}
