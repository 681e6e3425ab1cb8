package proc

import (
	"math"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

// Forever is the timeout of a wait that has none.
const Forever = time.Duration(math.MaxInt64)

// Call is a system call that a thread sleeps in.
type Call struct {
	Number int
	Args   [6]uint64
}

// ParseCall reads a thread's file named syscall. It fails for a thread that runs, that is in no call, or that may not
// be seen into, and for a 32-bit program, whose calls have other numbers and layouts.
func ParseCall(text []byte) (call Call, known bool) {
	word, text := nextWord(text)
	number, err := strconv.Atoi(string(word))
	if err != nil || number < 0 {
		return Call{}, false
	}
	call.Number = number
	for i := range call.Args {
		word, text = nextWord(text)
		call.Args[i], _ = strconv.ParseUint(string(word), 0, 64)
	}
	// Its stack gives a 32-bit program away.
	word, _ = nextWord(text)
	stack, _ := strconv.ParseUint(string(word), 0, 64)
	return call, stack > math.MaxUint32
}

// ShowsOurCalls is false where /proc does not show system calls by the numbers that this program knows. An emulator
// such as QEMU passes on the host's. The test is our own thread, which is in the call read while it reads that file.
var ShowsOurCalls = sync.OnceValue(tryOurOwnCall)

func tryOurOwnCall() bool {
	// The file is that of the thread which opens it, so the same one must read it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	call, known := ParseCall(new(Reader).read("/proc/thread-self/syscall", true))
	return known && call.Number == syscall.SYS_READ
}

// intArg reads an argument of C's type int, whose upper half is arbitrary.
func (c Call) intArg(index int) int { return int(int32(c.Args[index])) }

// nextWord splits text after its first run of characters that are not blank.
func nextWord(text []byte) (word, rest []byte) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}

// readMemory fills values from a thread's memory.
func readMemory[T any](tid int, address uint64, values []T) bool {
	if len(values) == 0 {
		return true
	}
	size := uint64(len(values)) * uint64(unsafe.Sizeof(values[0]))
	local := syscall.Iovec{Base: (*byte)(unsafe.Pointer(&values[0]))}
	local.SetLen(int(size))
	remote := [2]uintptr{uintptr(address), uintptr(size)}
	n, _, errno := syscall.Syscall6(sysProcessVMReadv,
		uintptr(tid), uintptr(unsafe.Pointer(&local)), 1, uintptr(unsafe.Pointer(&remote)), 1, 0)
	return errno == 0 && uint64(n) == size
}
