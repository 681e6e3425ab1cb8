//go:build linux && (amd64 || arm64)

package pty

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
)

func TestEveryReadingIsLaterThanTheLastAndTakesNoTime(t *testing.T) {
	c := startProbe(t, "equal-readings")
	c.advance(0)
	c.want("0 equal")
	c.wantElapsed(0)
}

func TestASleepIsNeverShortByTheReadingsAroundIt(t *testing.T) {
	c := startProbe(t, "early-sleeps")
	c.advance(day)
	c.want("0 early")
	c.wantElapsed(2 * time.Second)
}

func TestShortNapsTakeNoTimeButALoopOfThemMovesOn(t *testing.T) {
	c := startProbe(t, "naps")
	c.advance(0)
	c.want("done")
	c.advance(3 * time.Millisecond)
	c.wantElapsed(3 * time.Millisecond)
}

func TestAProgramThatTimesMoreAndMoreWorkSoonSeesIt(t *testing.T) {
	c := startProbe(t, "calibrate", "1us")
	c.advance(day)
	// Without a rule for it, only the 4 s of a heavy start would end this.
	if used, err := strconv.Atoi(c.text()); err != nil || time.Duration(used) > time.Second {
		t.Errorf("the last round took %q ns", c.text())
	}
	c.wantElapsed(0)
}

func TestAChildThatEndsWhileItStartsAThreadIsNoRest(t *testing.T) {
	c := startProbe(t, "run-short-children")
	c.advance(0)
	for count := 1; count <= 40; count++ {
		c.send("a")
		c.advance(time.Second / 10)
		c.wantEnding(fmt.Sprintf("n=%d.", count))
	}
	if why := c.WhyNotSkipping(); why != "" {
		t.Error(why)
	}
}

func startShellInNewFolder(t *testing.T, script string) (c clocked, folder string) {
	t.Helper()
	var output transcript
	config := virtualConfig(output.add, "/bin/sh", "-c", script)
	config.Dir = t.TempDir()
	return startConfig(t, config, &output), config.Dir
}

func TestFilesHaveTheirTimesByTheProgramsClock(t *testing.T) {
	c, folder := startShellInNewFolder(t, `
		show() { date -r "$1" +"$1 %F %T"; }
		: >first; sleep 1; : >second; sleep 600; mkdir folder; touch -d '2031-05-06 07:08:09' given; cp -p second copy
		for name in first second folder given copy; do show $name; done
		stat -c %y second | cut -d. -f1
		[ second -nt first ] && echo in order
		stty -echo; read x; show outside; show old; show first`)
	c.advance(time.Hour)
	for _, name := range []string{"outside", "old"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chtimes(filepath.Join(folder, "old"), time.Time{}, time.Unix(86400, 0)); err != nil {
		t.Fatal(err)
	}
	c.send("\n")
	c.advance(0)
	c.want(`first 2030-01-01 09:00:00
second 2030-01-01 09:00:01
folder 2030-01-01 09:10:01
given 2031-05-06 07:08:09
copy 2030-01-01 09:00:01
2030-01-01 09:00:01
in order
outside 2030-01-01 10:00:00
old 1970-01-02 00:00:00
first 2030-01-01 09:00:00
`)
}

func TestAFileWrittenAfterAPauseIsNotInTheFutureAndKeepsItsTime(t *testing.T) {
	c, _ := startShellInNewFolder(t, `stty -echo; : >before; read x; : >after
		written=$(date -r after +%s%N); [ $written -le $(date +%s%N) ] && echo past
		[ $written -gt $(date -r before +%s%N) ] && echo later
		sleep 5; [ $written = $(date -r after +%s%N) ] && echo same`)
	c.advance(0)
	realTimePasses(t)
	c.send("\n")
	c.advance(time.Minute)
	c.want("past\nlater\nsame\n")
}

func TestTheDateCanBeSetWithoutFiringATimer(t *testing.T) {
	c, _ := startShellInNewFolder(t,
		`stty -echo; (sleep 60; echo rang) & while read x; do : >$x; date +%FT%T; date -r $x +%FT%T; done`)
	c.advance(time.Second)
	var want string
	for _, date := range []string{"2040-02-29T23:59:59", "1970-01-01T00:00:00"} {
		parsed, _ := time.Parse(time.RFC3339, date+"Z")
		if err := c.SetDate(parsed); err != nil {
			t.Fatal(err)
		}
		c.send(date + "\n")
		c.advance(time.Second)
		want += strings.Repeat(date+"\n", 2)
		c.want(want)
	}
	c.wantElapsed(3 * time.Second)
	c.advance(57 * time.Second)
	c.want(want + "rang\n")
	if c.SetDate(morning.AddDate(300, 0, 0)) == nil {
		t.Error("2330 was accepted")
	}
}

func (c clocked) wantWhyNotSkipping(part string) {
	c.t.Helper()
	if why := c.WhyNotSkipping(); !strings.Contains(why, part) || part == "" && why != "" {
		c.t.Fatalf("the reason is %q, want %q", why, part)
	}
}

func TestAnAttemptToTraceIsNamed(t *testing.T) {
	c := startShell(t, "sleep 1; "+probe(t)+" trace; read x")
	if c.advance(0); c.ClockHindrance() != "" {
		t.Fatal(c.ClockHindrance())
	}
	if c.advance(time.Second); !strings.Contains(c.ClockHindrance(), "probe-") {
		t.Errorf("got %q", c.ClockHindrance())
	}
}

func TestANameFromTheProgramCannotSteerATerminal(t *testing.T) {
	cause := clock.Cause{Kind: clock.OutsidePeer, Peer: clock.SocketAddress{1, 0, 0, 'a', '\n', 'b'}}
	copy(cause.Program[:], "\x1b[2Jsixteen bytes")
	if got := explain(cause); !strings.HasPrefix(got, "\ufffd[2Jsixteen byte has a connection to @a\ufffdb,") {
		t.Errorf("got %q", got)
	}
}
