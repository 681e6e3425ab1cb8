// Package discovery keeps the files through which clients find the daemon.
package discovery

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// Variable overrides the folder.
const Variable = "MCP_TUI_HOME"

const (
	format       = 1
	maxFileBytes = 64 << 10
)

// ErrDamaged is a control file that says nothing usable.
var ErrDamaged = errors.New("it does not hold a pid, a port and a token")

// Home is the absolute path of the folder that holds the files. It need not exist.
type Home string

// FindHome gives the folder that the environment names, or the default.
func FindHome() (Home, error) {
	dir := os.Getenv(Variable)
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("there is no folder for the daemon's files: %w; set %s", err, Variable)
		}
		dir = filepath.Join(config, version.Name)
	}
	dir, err := filepath.Abs(dir)
	return Home(dir), err
}

// ControlFile is the path of the file that holds the Record.
func (h Home) ControlFile() string { return filepath.Join(string(h), "control.json") }

// LogFile is where a daemon that a client started writes its log.
func (h Home) LogFile() string { return filepath.Join(string(h), "daemon.log") }

// Prepare creates the folder if need be, and closes it to other users.
func (h Home) Prepare() error {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return fmt.Errorf("%w; set %s to a folder that you can write", err, Variable)
	}
	info, err := os.Stat(string(h))
	switch {
	case err != nil:
		return err
	// The sticky bit marks a folder such as /tmp, which even its owner must not close.
	case !host.IsOwn(info) || info.Mode()&fs.ModeSticky != 0:
		return fmt.Errorf("%s is another user's folder, or shared with them; set %s to a folder of your own", h, Variable)
	case info.Mode().Perm() != 0o700:
		return os.Chmod(string(h), 0o700)
	}
	return nil
}

// Record is the content of the control file. A later format may only add to it.
type Record struct {
	Format int    `json:"format"`
	PID    int    `json:"pid"`
	Host   string `json:"host"`
	Port   int    `json:"port"`
	Token  string `json:"token"`
}

// URL is where the daemon's routes start.
func (r Record) URL() string { return "http://" + net.JoinHostPort(r.Host, strconv.Itoa(r.Port)) }

// Read returns the record, which may be stale. Without one the error is fs.ErrNotExist or ErrDamaged.
func (h Home) Read() (Record, error) {
	file, err := os.Open(h.ControlFile())
	if errors.Is(err, fs.ErrPermission) {
		return Record{}, fmt.Errorf("%w; set %s to a folder of your own", err, Variable)
	} else if err != nil {
		return Record{}, err
	}
	defer file.Close()
	// A client sends its environment to the address in the file.
	if info, err := file.Stat(); err != nil || !host.IsOwn(info) {
		return Record{}, fmt.Errorf("%s belongs to another user; set %s to a folder of your own", h.ControlFile(), Variable)
	}
	return decode(io.LimitReader(file, maxFileBytes))
}

func decode(content io.Reader) (Record, error) {
	record := Record{Host: "127.0.0.1"}
	if json.NewDecoder(content).Decode(&record) != nil || record.PID < 1 || record.Port < 1 || record.Token == "" {
		return Record{}, ErrDamaged
	}
	return record, nil
}

// Publish writes the control file. The caller holds the DaemonLock.
func (h Home) Publish(record Record) error {
	record.Format = format
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	// A stale file may be a link, or read-only.
	_ = os.Remove(h.ControlFile())
	return files.Write(h.ControlFile(), append(data, '\n'), 0o600)
}

// Restorer gives a function that publishes the record again if the file was removed or overwritten. Without the file
// nobody could reach the caller, and its DaemonLock would keep any other daemon from starting.
func (h Home) Restorer(record Record) func() {
	held, _ := os.Stat(h.lockFile(DaemonLock))
	return func() {
		if current, err := h.Read(); err == nil && current.Token == record.Token && current.PID == record.PID && current.Port == record.Port {
			return
		}
		// Once the lock's file has gone too, the folder may be another daemon's.
		if lock, err := os.Stat(h.lockFile(DaemonLock)); err == nil && os.SameFile(held, lock) {
			_ = h.Publish(record)
		}
	}
}

// Withdraw removes the control file, unless it has become another daemon's.
func (h Home) Withdraw(record Record) {
	if current, err := h.Read(); err == nil && current.Token == record.Token {
		_ = os.Remove(h.ControlFile())
	}
}
