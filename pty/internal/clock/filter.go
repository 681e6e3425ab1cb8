//go:build linux && (amd64 || arm64)

package clock

import (
	"maps"
	"slices"
	"syscall"
)

// From linux/seccomp.h and linux/audit.h.
const (
	verdictAllow   = 0x7fff0000
	verdictTrace   = 0x7ff00000
	verdictSucceed = 0x00050000 // SECCOMP_RET_ERRNO, with 0

	numberOffset       = 0
	architectureOffset = 4
	argumentsOffset    = 16
)

type instruction = syscall.SockFilter

// condition is filter code that allows the call, unless its arguments pass a test.
type condition []instruction

func load(offset int) instruction {
	return instruction{Code: syscall.BPF_LD | syscall.BPF_W | syscall.BPF_ABS, K: uint32(offset)}
}

func loadLowHalf(arg int) instruction { return load(argumentsOffset + 8*arg) }

func skipIfEqual(value uint32, then, otherwise int) instruction {
	return instruction{Code: syscall.BPF_JMP | syscall.BPF_JEQ, K: value, Jt: uint8(then), Jf: uint8(otherwise)}
}

func decide(verdict uint32) instruction { return instruction{Code: syscall.BPF_RET, K: verdict} }

func nonNull(arg int) condition {
	return condition{
		loadLowHalf(arg), skipIfEqual(0, 0, 3), load(argumentsOffset + 8*arg + 4), skipIfEqual(0, 0, 1), decide(verdictAllow),
	}
}

func positive(arg int) condition {
	skipUnlessNegative := instruction{Code: syscall.BPF_JMP | syscall.BPF_JSET, K: 1 << 31, Jf: 1}
	return condition{loadLowHalf(arg), skipIfEqual(0, 1, 0), skipUnlessNegative, decide(verdictAllow)}
}

func anyBit(arg int, mask uint32) condition {
	skipIfAny := instruction{Code: syscall.BPF_JMP | syscall.BPF_JSET, K: mask, Jt: 1}
	return condition{loadLowHalf(arg), skipIfAny, decide(verdictAllow)}
}

func differs(arg int, value uint32) condition {
	return condition{loadLowHalf(arg), skipIfEqual(value, 0, 1), decide(verdictAllow)}
}

func oneOf(arg int, mask uint32, values ...uint32) condition {
	code := condition{loadLowHalf(arg), {Code: syscall.BPF_ALU | syscall.BPF_AND, K: mask}}
	for i, value := range values {
		code = append(code, skipIfEqual(value, len(values)-i, 0))
	}
	return append(code, decide(verdictAllow))
}

// compileFilter gives the seccomp program that stops a thread at the calls that have a handler.
func compileFilter(calls map[uint64]call) []instruction {
	code := []instruction{load(architectureOffset), skipIfEqual(auditArchitecture, 1, 0), decide(verdictAllow), load(numberOffset)}
	for _, number := range slices.Sorted(maps.Keys(calls)) {
		call, verdict := calls[number], uint32(verdictTrace)
		if call.pretended {
			verdict = verdictSucceed
		} else if call.handle == nil {
			continue
		}
		body := append(slices.Concat(call.when...), decide(verdict))
		code = append(append(code, skipIfEqual(uint32(number), 0, len(body))), body...)
	}
	return append(code, decide(verdictAllow))
}
