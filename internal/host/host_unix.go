//go:build unix

package host

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// OpenWithoutWaiting is a flag for os.OpenFile, without which opening a FIFO waits for a writer.
const OpenWithoutWaiting = syscall.O_NONBLOCK

// CheckPseudoTerminals says why programs cannot be launched on this system, or is nil.
func CheckPseudoTerminals() error { return nil }

func tryLock(file *os.File, exclusive bool) (bool, error) {
	kind := unix.LOCK_SH
	if exclusive {
		kind = unix.LOCK_EX
	}
	err := unix.Flock(int(file.Fd()), kind|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

// IsRunning says whether this user has a living process with that ID. One that has ended can keep its ID for long, since
// the first process of a container often reaps no orphans. Only Linux is asked about that.
func IsRunning(pid int) bool {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	return unix.Kill(pid, 0) == nil && !bytes.Contains(status, []byte("\nState:\tZ"))
}

// TryPort says why a TCP port of the loopback address is not free, or is nil.
func TryPort(port int) error {
	// A child that was started meanwhile would hold the port for a moment after this has let go of it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	return unix.Bind(socket, &unix.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}})
}

// IsOwn says whether a file belongs to this user.
func IsOwn(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

// CanEnter says whether a folder can be made a working folder.
func CanEnter(dir string) bool { return unix.Access(dir, unix.X_OK) == nil }

// Detach gives a command a session of its own, without this process's terminal or the signals that are meant for it.
func Detach(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// SignalGroup signals a process that was started after Detach, and the rest of its group.
func SignalGroup(process *os.Process, signal Signal) { _ = unix.Kill(-process.Pid, signal) }

// KeepInheritedFiles keeps the extra descriptors that this process was given from its children.
func KeepInheritedFiles() {
	folder, err := os.Open("/dev/fd")
	if err != nil {
		return
	}
	defer folder.Close()
	// Only names: on macOS, ReadDir looks at each entry, and stops at the first that cannot be looked at.
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		if fd, err := strconv.Atoi(name); err == nil && fd > unix.Stderr {
			unix.CloseOnExec(fd)
		}
	}
}

// SessionLeader is the process that this one's terminal was opened for, or 0.
func SessionLeader() int {
	leader, _ := unix.Getsid(0)
	return max(leader, 0)
}

// SignalName gives a name such as SIGSEGV, or "". The signals with a name are numbered from 1 without a gap.
func SignalName(signal Signal) string { return unix.SignalName(signal) }

func notifyOfTerminal(resized, suspended chan<- os.Signal) {
	signal.Notify(resized, unix.SIGWINCH)
	signal.Notify(suspended, unix.SIGTSTP)
}
