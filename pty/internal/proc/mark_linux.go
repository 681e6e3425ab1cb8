package proc

import (
	"slices"
	"syscall"
)

// Mark tells a program's descendants from all other processes once their keeper is gone. It is a random soft limit on
// file locks, which Linux has not enforced since 2.4.25, and which is inherited through exec, setsid and an emptied
// environment. The zero Mark marks nothing.
type Mark uint64

const (
	limitOnLocks = 10
	unlimited    = ^uint64(0)
	// markBit sets a mark apart from any limit that somebody would choose.
	markBit = 1 << 62
)

// NewMark makes a mark from random bits, if the hard limit leaves room for it.
func NewMark(random uint64) Mark {
	var limit syscall.Rlimit
	if syscall.Getrlimit(limitOnLocks, &limit) != nil || limit.Max != unlimited {
		return 0
	}
	return Mark(random>>2|markBit) &^ companionBit
}

// Apply marks the calling process, and so all that it starts.
func (m Mark) Apply() {
	if m != 0 {
		_ = syscall.Setrlimit(limitOnLocks, &syscall.Rlimit{Cur: uint64(m), Max: unlimited})
	}
}

// Members lists the living processes that bear the mark, apart from the caller.
func (m Mark) Members() []int {
	var reader Reader
	return slices.DeleteFunc(reader.numberedEntries("/proc"), func(pid int) bool { return !m.isOn(&reader, pid) })
}

// Signal sends each signal to every member.
func (m Mark) Signal(signals ...syscall.Signal) {
	var reader Reader
	for _, pid := range m.Members() {
		signalIf(pid, signals, func() bool { return m.isOn(&reader, pid) })
	}
}

// FindsAll is false if Members can miss a process.
func (m Mark) FindsAll() bool {
	var reader Reader
	// Each hidepid setting shows in the mount's options, and none binds root.
	mounts := reader.File("/proc/self/mounts")
	return m != 0 && mounts != nil && (syscall.Geteuid() == 0 || !contains(mounts, "hidepid="))
}

func (m Mark) isOn(reader *Reader, pid int) bool {
	if m == 0 || pid == syscall.Getpid() || markOf(reader, pid)&^companionBit != m {
		return false
	}
	stat := reader.Stat(pid, pid)
	return stat.State != 'Z' || stat.Threads > 1
}

func contains(text []byte, part string) bool {
	for ; len(text) >= len(part); text = text[1:] {
		if string(text[:len(part)]) == part {
			return true
		}
	}
	return false
}
