package harness

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Patience bounds every wait that is expected to end. It is long so that a busy machine fails no test.
const Patience = 60 * time.Second

// Args is a JSON object.
type Args map[string]any

// Message is a JSON-RPC message from the server.
type Message struct {
	ID     *int            `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

// Options changes how the server is started.
type Options struct {
	Flags []string
	// Env is added to a minimal environment, whose HOME is the server's folder.
	Env []string
	// Unprivileged runs the server as nobody, if the test runs as root.
	Unprivileged bool
	// Wrapper is a command that the binary and its flags are appended to.
	Wrapper []string
	// Binary replaces the one that Binary builds.
	Binary string
}

// Server is the binary, running as a stdio server in a scratch folder.
type Server struct {
	Dir     string
	Process *os.Process
	// Exited is closed when the server has ended, and Unrequested gets its messages that answer no request.
	Exited      chan struct{}
	Unrequested chan Message

	t          testing.TB
	stdin      io.WriteCloser
	stderrPath string
	schemas    func() map[string]json.RawMessage

	mutex   sync.Mutex
	lastID  int
	replies map[int]chan Message
}

// Start runs the server with flags, and completes the handshake. The test's end stops it.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	return StartWith(t, Options{Flags: flags})
}

// StartWith is Start with more choices.
func StartWith(t testing.TB, options Options) *Server {
	t.Helper()
	if options.Binary == "" {
		options.Binary = Binary(t)
	}
	s := &Server{
		t: t, Dir: Folder(t), Exited: make(chan struct{}), Unrequested: make(chan Message, 4096),
		stderrPath: filepath.Join(t.TempDir(), "stderr"), replies: map[int]chan Message{},
	}
	words := append(append(options.Wrapper, options.Binary), options.Flags...)
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env = s.Dir, append(Environment(s.Dir), options.Env...)
	if options.Unprivileged && os.Geteuid() == 0 {
		const nobody = 65534
		s.must(os.Chown(s.Dir, nobody, nobody))
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	stderr, err := os.Create(s.stderrPath)
	s.must(err)
	defer stderr.Close()
	command.Stderr = stderr
	s.stdin, err = command.StdinPipe()
	s.must(err)
	stdout, err := command.StdoutPipe()
	s.must(err)
	s.must(command.Start())
	s.Process = command.Process
	go func() {
		s.read(stdout)
		_ = command.Wait()
		close(s.Exited)
	}()
	t.Cleanup(s.stop)

	s.schemas = sync.OnceValue(s.listOutputSchemas)
	s.Request("initialize", Args{"protocolVersion": "2025-11-25", "capabilities": Args{}, "clientInfo": Args{"name": "test", "version": "1"}})
	s.WriteLine(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return s
}

// Folder is like t.TempDir, but has a short path without links, which another user can reach.
func Folder(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "tui")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Environment is the least that the binary and the programs under test need.
func Environment(home string) []string {
	variables := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "LANG=C.UTF-8",
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(raceDir(), "report")}
	if coverDir != "" {
		variables = append(variables, "GOCOVERDIR="+coverDir)
	}
	return variables
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Server) read(stdout io.Reader) {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		var message Message
		if err := json.Unmarshal(lines.Bytes(), &message); err != nil {
			s.t.Errorf("stdout holds more than protocol: %q", lines.Bytes())
			continue
		}
		destination := s.Unrequested
		s.mutex.Lock()
		if message.ID != nil && s.replies[*message.ID] != nil {
			destination = s.replies[*message.ID]
			delete(s.replies, *message.ID)
		}
		s.mutex.Unlock()
		select {
		case destination <- message:
		default:
		}
	}
}

func (s *Server) stop() {
	s.CloseStdin()
	select {
	case <-s.Exited:
	case <-time.After(Patience):
		_ = s.Process.Signal(syscall.SIGQUIT)
		<-s.Exited
		s.t.Error("the server did not end with its input")
	}
	if log := s.Stderr(); regexp.MustCompile(`(?m)DATA RACE|^panic: |^fatal error: |panicked`).MatchString(log) {
		s.t.Errorf("the server's stderr:\n%s", log)
	} else if s.t.Failed() && log != "" {
		s.t.Logf("the server's stderr:\n%s", log)
	}
}

// CloseStdin ends the server's input.
func (s *Server) CloseStdin() { _ = s.stdin.Close() }

// Stderr is what the server has logged.
func (s *Server) Stderr() string {
	log, _ := os.ReadFile(s.stderrPath)
	return string(log)
}

// WriteLine sends a line as it is.
func (s *Server) WriteLine(line string) {
	s.t.Helper()
	if _, err := io.WriteString(s.stdin, line+"\n"); err != nil {
		s.t.Errorf("write to the server: %v", err)
	}
}

// Pending is a request whose reply has not been taken.
type Pending struct {
	ID     int
	server *Server
	reply  chan Message
}

// Send starts a request.
func (s *Server) Send(method string, params Args) Pending {
	s.t.Helper()
	s.mutex.Lock()
	s.lastID++
	pending := Pending{ID: s.lastID, server: s, reply: make(chan Message, 1)}
	s.replies[pending.ID] = pending.reply
	s.mutex.Unlock()
	line, err := json.Marshal(Args{"jsonrpc": "2.0", "id": pending.ID, "method": method, "params": params})
	s.must(err)
	s.WriteLine(string(line))
	return pending
}

// Reply waits for the reply, which may be an error.
func (p Pending) Reply() Message {
	p.server.t.Helper()
	select {
	case message := <-p.reply:
		return message
	case <-p.server.Exited:
		if len(p.reply) > 0 {
			return <-p.reply
		}
	case <-time.After(Patience):
	}
	p.server.t.Fatalf("no reply to request %d", p.ID)
	return Message{}
}

// Request returns the result of a request that must succeed.
func (s *Server) Request(method string, params Args) Result {
	s.t.Helper()
	return s.resultOf(s.Send(method, params).Reply())
}

func (s *Server) resultOf(reply Message) Result {
	s.t.Helper()
	if reply.Error != nil {
		s.t.Fatalf("the request failed: %+v", *reply.Error)
	}
	var result Result
	s.must(json.Unmarshal(reply.Result, &result))
	return result
}

// Await returns the next unrequested message with this method; "" is an error that answers no request.
func (s *Server) Await(method string) Message {
	s.t.Helper()
	for expired := time.After(Patience); ; {
		select {
		case message := <-s.Unrequested:
			if message.Method == method {
				return message
			}
		case <-expired:
			s.t.Fatalf("no %q message came", method)
		}
	}
}

// Write makes a file in the server's folder, and returns its path.
func (s *Server) Write(name, content string) string {
	s.t.Helper()
	path := filepath.Join(s.Dir, name)
	s.must(os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Read returns a file from the server's folder.
func (s *Server) Read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.Dir, name))
	s.must(err)
	return string(content)
}
