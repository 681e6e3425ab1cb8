package proc

import (
	"slices"
	"strconv"
	"syscall"
)

// A companion is a process that was started beside the program, such as a server for it. Its mark is the program's with
// this bit set, so that even a daemon which has left its parent and its session is known as one.
const companionBit = 1

// OfCompanions is the mark for the companions of the program that has this one.
func (m Mark) OfCompanions() Mark {
	if m == 0 {
		return 0
	}
	return m | companionBit
}

// IsCompanion says whether a process below a keeper is a companion, or descends from one.
func IsCompanion(pid int) bool {
	var reader Reader
	return markOf(&reader, pid)&companionBit != 0
}

// markOf is 0 for a process without a mark.
func markOf(reader *Reader, pid int) Mark {
	const label = "Max file locks"
	limits := reader.File("/proc/" + strconv.Itoa(pid) + "/limits")
	for len(limits) > len(label) && string(limits[:len(label)]) != label {
		limits = limits[1:]
	}
	limits = limits[min(len(label), len(limits)):]
	for len(limits) > 0 && limits[0] == ' ' {
		limits = limits[1:]
	}
	softLimit, err := strconv.ParseUint(string(limits[:max(slices.Index(limits, ' '), 0)]), 10, 64)
	if err != nil || softLimit&markBit == 0 {
		return 0
	}
	return Mark(softLimit)
}

// NewTreeWithoutCompanions follows only the program.
func NewTreeWithoutCompanions(int) *Tree { return &Tree{skipsCompanions: true} }

// HasEnded says whether a process is gone, or only waits for its parent to learn that.
func HasEnded(pid int) bool {
	var reader Reader
	stat := reader.Stat(pid, pid)
	if stat.State == 0 {
		// /proc can hide a process.
		return syscall.Kill(pid, 0) == syscall.ESRCH
	}
	return (stat.State == 'Z' || stat.State == 'X') && stat.Threads <= 1
}
