package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// OpenWithoutWaiting is no flag here, since Windows has no FIFOs.
const OpenWithoutWaiting = 0

// CheckPseudoTerminals says why programs cannot be launched on this system.
func CheckPseudoTerminals() error {
	return fmt.Errorf("%w: programs cannot be launched on Windows; run the Linux build in WSL", errors.ErrUnsupported)
}

func tryLock(file *os.File, exclusive bool) (bool, error) {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

// IsRunning says whether a process with that ID can be opened.
func IsRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Release() == nil
}

// TryPort fails as a launch does, since no server could be started on the port.
func TryPort(int) error { return CheckPseudoTerminals() }

// IsOwn leaves ownership to the access list of the user's profile folder.
func IsOwn(fs.FileInfo) bool { return true }

// CanEnter says whether a folder exists.
func CanEnter(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}

// Detach keeps a command from this process's console.
func Detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// SignalGroup ends the process, which is all that a signal can mean here.
func SignalGroup(process *os.Process, _ Signal) { _ = process.Kill() }

// KeepInheritedFiles has nothing to do: a child gets only the handles that it is given.
func KeepInheritedFiles() {}

// SessionLeader is 0: there are no sessions.
func SessionLeader() int { return 0 }

// SignalName is "": there are no signals to send.
func SignalName(Signal) string { return "" }

func notifyOfTerminal(_, _ chan<- os.Signal) {}
