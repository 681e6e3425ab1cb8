//go:build linux

package soak

import (
	"fmt"
	"io"
	"net"
	"os/exec"
	"strconv"
	"strings"

	"github.com/creack/pty"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// counter is a session whose screen says how many keys it has read.
type counter struct {
	*host
	id   string
	keys int
}

func (h *host) launchCounter(id string) *counter {
	h.Script(`stty raw -echo; n=0; while printf '\rn=%d.' $n; read -rn1 key; do [ $key = t ] && sleep .01; n=$((n+1)); done`, args{"session_id": id, "clock": h.clock()})
	h.OK("expect_text", args{"session_id": id, "pattern": "n=0"})
	return &counter{host: h, id: id}
}

// press requires that a screen that is called settled is not stale.
func (c *counter) press() {
	c.t.Helper()
	c.keys++
	want := fmt.Sprintf("n=%d.", c.keys)
	result := c.OK("send_keys", args{"session_id": c.id, "keys": pick(c.host, "x", "x", "x", "t"), "capture": true})
	if !result.Bool("settled") {
		c.OK("expect_text", args{"session_id": c.id, "pattern": want})
	} else if result.String("screen") != want {
		c.t.Fatalf("a stale screen: %q, not %q", result["screen"], want)
	}
}

func pick[T any](h *host, choices ...T) T { return choices[h.random.IntN(len(choices))] }

func (h *host) clock() string { return pick(h, "real", "auto") }

func (h *host) closeAll() {
	var calls []func() harness.Result
	for _, listed := range h.OK("list_sessions", nil).Objects("sessions") {
		calls = append(calls, h.Begin("close_session", args{"session_id": listed["session_id"]}))
	}
	h.allSucceed(calls)
}

func (h *host) allSucceed(calls []func() harness.Result) {
	h.t.Helper()
	for _, finish := range calls {
		h.Has(finish(), args{"error": nil})
	}
}

func (h *host) launchAndClose() {
	for range rounds(200) / 4 {
		var calls []func() harness.Result
		for range 4 {
			calls = append(calls, h.Begin("launch_tui", args{"command": pick(h, "cat", "true", "sleep 600", "cat | cat", "seq 300; cat"), "clock": h.clock()}))
		}
		h.Fails("launch_failed", "launch_tui", args{"command": "/dev/null"})
		h.allSucceed(calls)
		h.closeAll()
	}
}

func (h *host) driveAmongFloods() {
	var launches []func() harness.Result
	for range 8 {
		launches = append(launches, h.Begin("launch_tui", args{"command": pick(h, "yes", "seq inf", "cat /dev/urandom", `yes "$(printf '\033[31m日本語 red\033[m')"`), "clock": h.clock()}))
	}
	h.allSucceed(launches)
	counters := []*counter{h.launchCounter("a"), h.launchCounter("b")}
	for range rounds(20) {
		pick(h, counters...).press()
	}
	h.closeAll()
}

func (h *host) callConcurrently() {
	h.launchCounter("s")
	keys := 0
	for range rounds(3) {
		var calls []func() harness.Result
		for range 30 {
			switch h.random.IntN(5) {
			case 0:
				calls = append(calls, h.Begin("resize", args{"width": 20 + h.random.IntN(100), "height": 1 + h.random.IntN(50)}))
			case 1:
				calls = append(calls, h.Begin(pick(h, "capture_screen", "get_status", "list_sessions"), nil))
			case 2:
				calls = append(calls, h.Begin("wait_for", args{"text": fmt.Sprintf(`n=\d{%d,}`, len(strconv.Itoa(keys)))}))
			default:
				keys += 2
				calls = append(calls, h.Begin("send_keys", args{"press": "x*2"}))
			}
		}
		h.allSucceed(calls)
		h.Sees(fmt.Sprintf("n=%d.", keys))
	}
	h.closeAll()
}

func (h *host) cancelWaits() {
	c := h.launchCounter("s")
	for range rounds(5) {
		var waits []harness.Pending
		for range 20 {
			waits = append(waits, h.Send("tools/call", pick(h,
				args{"name": "expect_text", "arguments": args{"pattern": "never", "timeout": 600}},
				args{"name": "wait_for", "arguments": args{"stable": 600, "timeout": 600}, "_meta": args{"progressToken": 1}},
			)))
		}
		c.press()
		for _, wait := range waits {
			h.WriteLine(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, wait.ID))
		}
	}
	h.closeAll()
}

func (h *host) runStubbornPrograms() {
	scripts := []string{
		`trap "" HUP INT TERM; echo pid=$$.; while :; do sleep 600; done`,
		`(setsid env -i sh -c 'trap "" HUP; echo pid=$$.; exec sleep 600' &); read`,
		`trap "" HUP; sleep 600 & echo pid=$!.`,
		`echo pid=$$.; kill -STOP $$`,
		`stty raw -echo; echo pid=$$.; sleep 600`,
		`trap "" HUP; echo pid=$$.; while :; do (sleep 600 &); sleep .05; done`,
		`echo pid=$$.; exec <&- >&- 2>&-; sleep 600`,
	}
	for range rounds(1) {
		var pids []int
		var inputs []func() harness.Result
		for i, script := range scripts {
			id := strconv.Itoa(i)
			h.Script(script, args{"session_id": id, "clock": h.clock()})
			pid, _ := strconv.Atoi(h.OK("expect_text", args{"session_id": id, "pattern": `pid=(\d+)\.`})["groups"].([]any)[0].(string))
			pids = append(pids, pid)
			// Some of these stay blocked until the close.
			inputs = append(inputs, h.Begin("send_keys", args{"session_id": id, "keys": strings.Repeat("xxxxxxx\n", 20_000), "raw": true, "timeout": 600}))
		}
		h.closeAll()
		for _, finish := range inputs {
			if result := finish(); result.String("error_code") == "internal" || result.String("error_code") == "io_error" {
				h.t.Fatalf("input ended with %v", result)
			}
		}
		harness.AwaitGone(h.t, pids...)
	}
}

func (h *host) loseClientsAndViewers() {
	h.Launch("seq inf", args{"session_id": "flood"})
	c := h.launchCounter("counter")
	var stalled []io.Closer
	for range rounds(1) {
		client := harness.StartWith(h.t, h.options)
		client.Request("resources/subscribe", args{"uri": "tui://flood/screen"})
		client.Send("tools/call", args{"name": "expect_text", "arguments": args{"session_id": "flood", "pattern": "never", "timeout": 600}})
		client.Await("notifications/resources/updated")

		// Each reader takes its first byte and no more.
		var readers []io.Closer
		for range 4 {
			readers = append(readers, h.stalledEventReader())
		}
		viewer := exec.Command(h.options.Binary, "attach", "flood", "--read-only")
		viewer.Env = append(harness.Environment(h.Dir), h.options.Env...)
		terminal, err := pty.StartWithSize(viewer, &pty.Winsize{Rows: 24, Cols: 80})
		h.readOneByte(terminal, err)

		for range 10 {
			c.press()
		}
		_, _ = client.Process.Kill(), viewer.Process.Kill()
		_, _ = viewer.Wait(), terminal.Close()
		for _, reader := range readers[1:] {
			_ = reader.Close()
		}
		stalled = append(stalled, readers[0])
	}
	h.closeAll()
	for _, reader := range stalled {
		_ = reader.Close()
	}
}

func (h *host) stalledEventReader() io.Closer {
	conn, err := net.Dial("tcp", strings.TrimPrefix(h.daemon.URL(), "http://"))
	if err == nil {
		_, err = fmt.Fprintf(conn, "GET /sse/flood HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", h.daemon.Token)
	}
	h.readOneByte(conn, err)
	return conn
}

func (h *host) readOneByte(source io.Reader, err error) {
	if err == nil {
		_, err = source.Read(make([]byte, 1))
	}
	if err != nil {
		h.t.Fatal(err)
	}
}
