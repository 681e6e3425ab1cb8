// Package proc finds and signals the processes that descend from a launched program.
//
// On Linux it must not import os, fmt, strings or bytes; see package keeper.
package proc

import (
	"slices"
	"strconv"
	"sync"
	"syscall"
)

// Reader reads /proc through one buffer: what it returns is valid until its next call.
type Reader struct{ buffer []byte }

// Task reads a file of one thread. It returns nil if the thread is gone or the file is denied.
func (r *Reader) Task(pid, tid int, name string) []byte {
	return r.read("/proc/"+strconv.Itoa(pid)+"/task/"+strconv.Itoa(tid)+"/"+name, true)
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
	State           byte
	Parent, Threads int
	// Terminal is the device number of the controlling terminal, or 0.
	Terminal int
}

// Stat reads a thread's state. It is zero if the thread is gone or hidden.
func (r *Reader) Stat(pid, tid int) Stat {
	data := r.Task(pid, tid, "stat")
	// The name comes first, in parentheses, and may hold anything.
	end := len(data) - 1
	for end >= 0 && data[end] != ')' {
		end--
	}
	if end < 0 || end+2 >= len(data) {
		return Stat{}
	}
	const terminalField, threadsField = 3, 16
	numbers := appendNumbers(make([]int, 0, 64), data[end+3:])
	if len(numbers) <= threadsField {
		return Stat{}
	}
	return Stat{State: data[end+2], Parent: numbers[0], Threads: numbers[threadsField], Terminal: numbers[terminalField]}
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
	r.buffer = slices.Grow(r.buffer[:0], 4096)
	buffer := r.buffer[:cap(r.buffer)]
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
