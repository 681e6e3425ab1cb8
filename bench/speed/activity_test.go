//go:build linux

package speed

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func BenchmarkExpectInBubbleTeaBesideTmux(b *testing.B) {
	program := harness.Build(b, "./tests/programs/teacounter") + " plain"
	s := harness.Start(b)
	s.Launch(program)
	other := startTmux(b, s.Dir)
	other.run("new", "-d", "-s", "tea", program)
	other.sees("tea", "n=0.")
	compareKeysInARow(b, 1.25, other, func(n int) {
		call(b, s, "send_keys", args{"keys": "x", "expect": fmt.Sprintf(`n=%d\.`, n)})
	})
}

// compareKeysInARow times a key beside one for the session "tea" of tmux. Each side sends several in a row, as a test
// does. If they took turns at every key, one's call would hide part of the other's wait for the next frame.
func compareKeysInARow(b *testing.B, goal float64, other tmux, press func(n int)) {
	const turns, keys = 11, 10
	inARow := func(press func(n int)) func(int) {
		return func(turn int) {
			for key := 1; key <= keys; key++ {
				press((turn-1)*keys + key)
			}
		}
	}
	times := medians(turns, inARow(press), inARow(func(n int) {
		other.run("send-keys", "-t", "tea", "x")
		other.sees("tea", fmt.Sprintf("n=%d.", n))
	}))
	reportRatio(b, times[0]/keys, times[1]/keys, goal)
}

// BenchmarkNetwork counts how often a request is told rightly, each time on a new connection and then on that one
// again.
func BenchmarkNetwork(b *testing.B) {
	testenv.Program(b, "node")
	for _, server := range []struct {
		name, protocol string
		start          func(*testing.B) (address string)
	}{
		{"HTTP1", "http", startHTTP}, {"SSE", "events", startHTTP}, {"HTTP2", "http2", startHTTP2},
		{"HTTP2WithTickets", "http2", startOpenSSL},
		{"Redis", "redis", startRedis}, {"PostgreSQL", "postgres", startPostgres},
	} {
		b.Run(server.name, func(b *testing.B) {
			client := filepath.Join(testenv.Root(), "bench/speed/testdata/client.mjs")
			measureRequests(b, strings.Join([]string{"node", client, server.protocol, server.start(b)}, " "))
		})
	}
}

func measureRequests(b *testing.B, client string) {
	const rounds = 10
	s, counts := harness.Start(b), map[string]float64{}
	tally := func(name string, holds bool) {
		if counts[name] += 0; holds {
			counts[name] += 100.0 / rounds
		}
	}
	for range rounds {
		s.Launch(client)
		for n, connection := range []string{"new", "open"} {
			s.Type("q")
			fresh := s.Call("expect_text", args{"pattern": fmt.Sprintf(`n=%d\.`, n+1), "timeout": 0})
			tally("%covered-"+connection, fresh.Bool("success"))
			s.Sees(fmt.Sprintf("n=%d.", n+1))
		}
		s.Launch(client)
		for n, connection := range []string{"new", "open"} {
			screen := call(b, s, "send_keys", args{"keys": "q", "capture": true})
			tally("%captured-"+connection, screen == fmt.Sprintf("n=%d.", n+1))
			s.Sees(fmt.Sprintf("n=%d.", n+1))
		}
		s.Launch(client)
		for n, connection := range []string{"new", "open"} {
			tally("%reported-"+connection, s.Type("s").String("activity") == "network")
			s.Sees(fmt.Sprintf("n=%d.", n+1))
			tally("%over-"+connection, s.OK("get_status", nil).String("activity") != "network")
		}
	}
	for name, count := range counts {
		b.ReportMetric(count, name)
	}
	call(b, s, "launch_tui", args{"command": client, "session_id": "alone"})
	press := func(id string) func(int) {
		return func(int) { call(b, s, "send_keys", args{"session_id": id, "keys": "x", "capture": true}) }
	}
	times := medians(301, press("s"), press("alone"))
	report(b, float64(times[0])/float64(times[1]), "idle-ratio", 1.25)
}

func answerLate(w http.ResponseWriter, request *http.Request) {
	if request.FormValue("events") != "" {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
	}
	delay, _ := time.ParseDuration(request.FormValue("delay"))
	<-time.After(delay)
	_, _ = w.Write([]byte("data: answer\n\n"))
}

func startHTTP(b *testing.B) string {
	server := httptest.NewServer(http.HandlerFunc(answerLate))
	b.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func newTLSServer(b *testing.B) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(answerLate))
	server.EnableHTTP2 = true
	server.StartTLS()
	b.Cleanup(server.Close)
	return server
}

func startHTTP2(b *testing.B) string { return newTLSServer(b).Listener.Addr().String() }

func startOpenSSL(b *testing.B) string {
	pair, path := newTLSServer(b).TLS.Certificates[0], filepath.Join(b.TempDir(), "server.pem")
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	if err == nil {
		err = os.WriteFile(path, slices.Concat(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
			pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]})), 0o600)
	}
	if err != nil {
		b.Fatal(err)
	}
	return serve(b, func(port string) *exec.Cmd {
		return exec.Command(testenv.Program(b, "node"), "testdata/server.mjs", path, port)
	})
}

func startRedis(b *testing.B) string {
	return serve(b, func(port string) *exec.Cmd {
		return exec.Command(testenv.Program(b, "redis-server"),
			"--bind", "127.0.0.1", "--port", port, "--save", "",
			"--dir", b.TempDir(), "--enable-debug-command", "local")
	})
}

func startPostgres(b *testing.B) string {
	const nobody = 65534
	folders, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	if len(folders) == 0 {
		b.Skip("needs PostgreSQL, in /usr/lib/postgresql")
	}
	home := harness.Folder(b)
	command := func(name string, words ...string) *exec.Cmd {
		command := exec.Command(filepath.Join(folders[0], name), append(words, "-D", filepath.Join(home, "data"))...)
		if command.Dir = home; os.Geteuid() == 0 {
			// It refuses to run as root.
			_ = os.Chown(home, nobody, nobody)
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return command
	}
	output, err := command("initdb", "--no-sync", "--auth=trust", "--username=postgres").CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	address := serve(b, func(port string) *exec.Cmd {
		return command("postgres", "-h", "127.0.0.1", "-p", port, "-k", "")
	})
	_, port, _ := net.SplitHostPort(address)
	harness.Eventually(b, "PostgreSQL is ready", func() bool {
		return exec.Command(filepath.Join(folders[0], "pg_isready"), "-h", "127.0.0.1", "-p", port).Run() == nil
	})
	return address
}

// serve runs a server on a free port of loopback, until the benchmark ends.
func serve(b *testing.B, onPort func(port string) *exec.Cmd) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	address, _ = listener.Addr().String(), listener.Close()
	_, port, _ := net.SplitHostPort(address)
	server := onPort(port)
	if err := server.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() })
	harness.Eventually(b, "the server listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return address
}
