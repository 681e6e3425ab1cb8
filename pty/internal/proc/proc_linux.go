// Package proc finds and signals the processes that descend from a launched program. On Linux it is also the one reader
// of what the kernel shows of them, for both clocks: what each thread waits for, its files, and its sockets.
//
// On Linux it must not import os, fmt, strings or bytes; see package keeper.
package proc

import (
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// Reader reads /proc through one buffer: what it returns is valid until its next call.
type Reader struct{ buffer []byte }

// Task reads a file of one thread. It returns nil if the thread is gone or the file is denied.
func (r *Reader) Task(pid, tid int, name string) []byte {
	return r.read(taskPath(pid, tid, name), true)
}

func taskPath(pid, tid int, name string) string {
	return "/proc/" + strconv.Itoa(pid) + "/task/" + strconv.Itoa(tid) + "/" + name
}

// room gives the buffer, with at least that size.
func (r *Reader) room(size int) []byte {
	r.buffer = slices.Grow(r.buffer[:0], size)
	return r.buffer[:cap(r.buffer)]
}

// File reads a file of many lines. It returns nil if the file is gone or denied.
func (r *Reader) File(path string) []byte { return r.read(path, false) }

func (r *Reader) read(path string, endsAtNewline bool) []byte {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	data := r.buffer[:0]
	for {
		data = slices.Grow(data, 1024)
		n, err := syscall.Read(fd, data[len(data):cap(data)])
		if err != nil {
			return nil
		}
		data = data[:len(data)+n]
		if n == 0 || endsAtNewline && data[len(data)-1] == '\n' {
			r.buffer = data
			return data
		}
	}
}

// Stat is the part of a thread's stat file that is of use here.
type Stat struct {
	Name                   string
	State                  byte
	Parent, Group, Threads int
	// Used is the processor time so far.
	Used time.Duration
	// Terminal is the device number of the controlling terminal, or 0.
	Terminal int
}

// Stat reads a thread's state. It is zero if the thread is gone or hidden.
func (r *Reader) Stat(pid, tid int) Stat { return parseStat(r.Task(pid, tid, "stat")) }

// ProcessStat is Stat with the sums over a process's threads.
func (r *Reader) ProcessStat(pid int) Stat {
	return parseStat(r.read("/proc/"+strconv.Itoa(pid)+"/stat", true))
}

func parseStat(data []byte) Stat {
	// The name comes first, in parentheses, and may hold anything.
	end := len(data) - 1
	for end >= 0 && data[end] != ')' {
		end--
	}
	if end < 0 || end+2 >= len(data) {
		return Stat{}
	}
	const (
		parentField, groupField, terminalField, userField, systemField, threadsField = 0, 1, 3, 10, 11, 16
		// The kernel shows times in this unit, whatever its own tick is.
		tick = 10 * time.Millisecond
	)
	numbers := appendNumbers(make([]int, 0, 64), data[end+3:])
	if len(numbers) <= threadsField {
		return Stat{}
	}
	return Stat{
		Name: string(data[slices.Index(data, '(')+1 : end]), State: data[end+2],
		Parent: numbers[parentField], Group: numbers[groupField], Terminal: numbers[terminalField],
		Threads: numbers[threadsField], Used: time.Duration(numbers[userField]+numbers[systemField]) * tick,
	}
}

// Runs gives a thread's processor time, and a number that grows whenever it is scheduled. Both are 0 if it is hidden.
func (r *Reader) Runs(pid, tid int) (used time.Duration, runs uint64) {
	counts := appendNumbers(make([]int, 0, 3), r.Task(pid, tid, "schedstat"))
	if len(counts) < 3 {
		return 0, 0
	}
	return time.Duration(counts[0]), uint64(counts[0] + counts[1] + counts[2])
}

// Threads lists the threads of a process.
func (r *Reader) Threads(pid int) []int {
	return r.numberedEntries("/proc/" + strconv.Itoa(pid) + "/task")
}

// Files lists the open descriptors of a process.
func (r *Reader) Files(pid int) []int {
	return r.numberedEntries("/proc/" + strconv.Itoa(pid) + "/fd")
}

// listsChildren is false on kernels built without CONFIG_PROC_CHILDREN.
var listsChildren = sync.OnceValue(func() bool {
	return syscall.Access("/proc/thread-self/children", syscall.F_OK) == nil
})

// AppendChildren adds the processes that one thread started or adopted.
func (r *Reader) AppendChildren(pids []int, pid, tid int) []int {
	if listsChildren() {
		return appendNumbers(pids, r.Task(pid, tid, "children"))
	}
	if tid != pid {
		return pids
	}
	return r.appendChildrenByScan(pids, pid)
}

func (r *Reader) appendChildrenByScan(pids []int, parent int) []int {
	for _, pid := range r.numberedEntries("/proc") {
		if r.Stat(pid, pid).Parent == parent {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (r *Reader) numberedEntries(dir string) []int {
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	buffer := r.room(4096)
	var numbers []int
	for {
		n, err := syscall.ReadDirent(fd, buffer)
		if err != nil || n == 0 {
			return numbers
		}
		_, _, names := syscall.ParseDirent(buffer[:n], -1, nil)
		for _, name := range names {
			if number, err := strconv.Atoi(name); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
}

// appendNumbers adds each run of digits in text. Signs are ignored.
func appendNumbers(numbers []int, text []byte) []int {
	inNumber := false
	for _, c := range text {
		digit := '0' <= c && c <= '9'
		if digit && !inNumber {
			numbers = append(numbers, 0)
		}
		if inNumber = digit; digit {
			last := &numbers[len(numbers)-1]
			*last = *last*10 + int(c-'0')
		}
	}
	return numbers
}
