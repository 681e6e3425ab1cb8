package shortcut

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// A daemon that takes longer to identify itself is left to the ordinary client.
const statusSeconds = 5

func init() {
	if len(os.Args) < 2 || !Takes(os.Args[1]) {
		return
	}
	daemon, found := connect()
	if !found {
		return
	}
	defer syscall.Close(daemon.socket)
	if outcome, ran := daemon.run(os.Args[1:]); ran {
		_, _ = os.Stderr.Write(outcome.Stderr)
		if _, err := os.Stdout.Write(outcome.Stdout); err != nil && len(outcome.Stdout) > 0 {
			_, _ = os.Stderr.WriteString("mcp-tui-test: " + err.Error() + "\n")
			outcome.Status = 2
		}
		os.Exit(outcome.Status)
	}
}

type connection struct {
	socket int
	token  string
}

// connect makes the ordinary client's checks. For its check of the version, the daemon must run this very file.
func connect() (c connection, found bool) {
	record := readControlFile()
	pid := field(record, "pid")
	port, err := strconv.Atoi(field(record, "port"))
	if err != nil || field(record, "host") != "127.0.0.1" || !sameFile("/proc/self/exe", "/proc/"+pid+"/exe") {
		return c, false
	}
	c.token = field(record, "token")
	if c.socket, err = syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0); err != nil {
		return c, false
	}
	if c.setPatience(statusSeconds) && syscall.Connect(c.socket, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}) == nil &&
		c.send("GET /control/v1/status HTTP/1.1", nil) {
		status := c.receive("}\n")
		found = field(status, "service") == "mcp-tui-test" && field(status, "pid") == pid && c.setPatience(0)
	}
	if !found {
		_ = syscall.Close(c.socket)
	}
	return c, found
}

// readControlFile gives nil unless there is one of this user's.
func readControlFile() []byte {
	home := os.Getenv("MCP_TUI_HOME")
	if home == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return nil
		}
		home = config + "/mcp-tui-test"
	}
	file, err := syscall.Open(home+"/control.json", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(file)
	var info syscall.Stat_t
	content := make([]byte, 512)
	n, err := syscall.Read(file, content)
	if err != nil || syscall.Fstat(file, &info) != nil || int(info.Uid) != os.Geteuid() {
		return nil
	}
	return content[:n]
}

// field reads JSON as the daemon writes it: flat, without blanks or escapes.
func field(object []byte, name string) string {
	_, value, _ := bytes.Cut(object, []byte(`"`+name+`":`))
	return string(bytes.Trim(value[:max(bytes.IndexAny(value, ",}"), 0)], `"`))
}

func sameFile(first, second string) bool {
	var a, b syscall.Stat_t
	return syscall.Stat(first, &a) == nil && syscall.Stat(second, &b) == nil && a.Dev == b.Dev && a.Ino == b.Ino
}

// setPatience bounds each later wait; 0 is for ever.
func (c connection) setPatience(seconds int64) bool {
	limit := syscall.NsecToTimeval(seconds * 1e9)
	return syscall.SetsockoptTimeval(c.socket, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &limit) == nil &&
		syscall.SetsockoptTimeval(c.socket, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &limit) == nil
}

func (c connection) send(requestLine string, body []byte) bool {
	data := append([]byte(requestLine+"\r\nHost: 127.0.0.1\r\nAuthorization: Bearer "+c.token+
		"\r\nContent-Length: "+strconv.Itoa(len(body))+"\r\n\r\n"), body...)
	for len(data) > 0 {
		n, err := syscall.Write(c.socket, data)
		if err != nil && err != syscall.EINTR {
			return false
		}
		data = data[max(n, 0):]
	}
	return true
}

// receive reads until the data has an ending, if one is given, or the connection ends.
func (c connection) receive(ending string) (data []byte) {
	part := make([]byte, 4<<10)
	for ending == "" || !bytes.HasSuffix(data, []byte(ending)) {
		n, err := syscall.Read(c.socket, part)
		if n <= 0 && err != syscall.EINTR {
			break
		}
		data = append(data, part[:max(n, 0)]...)
	}
	return data
}

// run is false only if the command has certainly not run.
func (c connection) run(args []string) (outcome Outcome, ran bool) {
	var body []byte
	for _, arg := range args {
		body = append(append(body, 0), arg...)
	}
	// In HTTP/1.0 the answer is not cut into chunks.
	if !c.send("POST "+Path+" HTTP/1.0", body[1:]) {
		return outcome, false
	}
	head, answer, _ := bytes.Cut(c.receive(""), []byte("\r\n\r\n"))
	if bytes.HasPrefix(head, []byte("HTTP/1.0 4")) {
		return outcome, false
	}
	if outcome, whole := decode(answer); whole {
		return outcome, true
	}
	const lost = "mcp-tui-test: the connection to the daemon was lost; if it has ended, so have its sessions\n"
	return Outcome{Stderr: []byte(lost), Status: 2}, true
}

func decode(data []byte) (outcome Outcome, whole bool) {
	if len(data) == 0 {
		return outcome, false
	}
	outcome.Status, data = int(data[0]), data[1:]
	for _, output := range [...]*[]byte{&outcome.Stdout, &outcome.Stderr} {
		if len(data) < 4 {
			return outcome, false
		}
		end := 4 + (int(data[0])<<24 | int(data[1])<<16 | int(data[2])<<8 | int(data[3]))
		if end < 4 || len(data) < end {
			return outcome, false
		}
		*output, data = data[4:end], data[end:]
	}
	return outcome, true
}
