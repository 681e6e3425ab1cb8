package render

import (
	"bufio"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

// browser drives one page of headless Chromium over its debugging pipe, which needs no port and no library.
type browser struct {
	t       *testing.T
	out     *os.File
	in      *bufio.Reader
	session string
	lastID  int
	loaded  bool
}

type params = map[string]any

func openInBrowser(t *testing.T, html []byte) *browser {
	t.Helper()
	chromium := testenv.Program(t, "chromium")
	folder := t.TempDir()
	page := filepath.Join(folder, "trace.html")
	must(t, os.WriteFile(page, html, 0o600))
	command := exec.Command(chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
		"--user-data-dir="+filepath.Join(folder, "profile"))
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox")
	}
	itsIn, out, err := os.Pipe()
	must(t, err)
	in, itsOut, err := os.Pipe()
	must(t, err)
	command.ExtraFiles = []*os.File{itsIn, itsOut}
	command.Env = append(os.Environ(), "XDG_CONFIG_HOME="+folder, "XDG_CACHE_HOME="+folder)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// With a pipe for their errors, Wait lasts until every process that could write to the folder has gone.
	command.Stderr, command.WaitDelay = io.Discard, time.Minute
	must(t, command.Start())
	itsIn.Close()
	itsOut.Close()
	t.Cleanup(func() {
		defer time.AfterFunc(30*time.Second, func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }).Stop()
		out.Close() // asks it to exit
		_ = command.Wait()
		in.Close()
	})
	must(t, in.SetReadDeadline(time.Now().Add(2*time.Minute)))

	b := &browser{t: t, out: out, in: bufio.NewReader(in)}
	target := b.call("Target.createTarget", params{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true})
	b.call("Runtime.addBinding", params{"name": "loaded"})
	b.call("Runtime.enable", params{})
	b.call("Page.enable", params{})
	b.call("Page.addScriptToEvaluateOnNewDocument", params{"source": `addEventListener("pageshow", () => loaded(""))`})
	b.call("Page.navigate", params{"url": (&url.URL{Scheme: "file", Path: page}).String()})
	for !b.loaded {
		b.read()
	}
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type browserResult struct {
	TargetID, SessionID string
	Result              struct{ Value, Description string }
}

func (b *browser) read() (id int, result browserResult) {
	data, err := b.in.ReadBytes(0)
	must(b.t, err)
	var message struct {
		ID     int
		Method string
		Result browserResult
		Error  json.RawMessage
	}
	must(b.t, json.Unmarshal(data[:len(data)-1], &message))
	if message.Error != nil || message.Method == "Runtime.exceptionThrown" || message.Result.Result.Description != "" {
		b.t.Fatalf("the browser says %s", data)
	}
	b.loaded = b.loaded || message.Method == "Runtime.bindingCalled"
	return message.ID, message.Result
}

func (b *browser) call(method string, arguments params) browserResult {
	b.lastID++
	request := params{"id": b.lastID, "method": method, "params": arguments}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	data, err := json.Marshal(request)
	must(b.t, err)
	_, err = b.out.Write(append(data, 0))
	must(b.t, err)
	for {
		if id, result := b.read(); id == b.lastID {
			return result
		}
	}
}

// expect checks the value of an expression, which may be a promise, as a string.
func (b *browser) expect(expression, want string) {
	b.t.Helper()
	got := b.call("Runtime.evaluate", params{"expression": "Promise.resolve(" + expression + ").then(String)", "awaitPromise": true})
	if got.Result.Value != want {
		b.t.Errorf("%s is %q, want %q", expression, got.Result.Value, want)
	}
}

func (b *browser) press(key string) {
	for _, kind := range []string{"keyDown", "keyUp"} {
		b.call("Input.dispatchKeyEvent", params{"type": kind, "key": key})
	}
}
