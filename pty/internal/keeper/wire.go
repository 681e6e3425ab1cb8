//go:build unix

package keeper

import (
	"slices"
	"strconv"
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// Spec is the program to start. It travels over the link, where the environment stays out of the keeper's own.
// No string may hold a NUL.
type Spec struct {
	Path, Dir string
	Args, Env []string
	Mark      proc.Mark
	// VirtualClock says that the keeper has also inherited the terminal's master, and the clock's page.
	VirtualClock bool
	// Companions is how many times the same is started again, off the terminal. It is then a gate, and the keeper has
	// also inherited the link of the program's gate, and CompanionFiles for each companion.
	Companions int
	// NoTerminal says that the keeper has inherited the program's input, output and error in place of a terminal.
	NoTerminal bool
}

// Encode gives a length, and then strings that each end in NUL.
func (s Spec) Encode() []byte {
	var body []byte
	head := []string{
		s.Path, s.Dir, strconv.FormatUint(uint64(s.Mark), 10), strconv.FormatBool(s.VirtualClock),
		strconv.Itoa(s.Companions), strconv.FormatBool(s.NoTerminal), strconv.Itoa(len(s.Args)),
	}
	for _, field := range slices.Concat(head, s.Args, s.Env) {
		body = append(append(body, field...), 0)
	}
	return append(appendUint32(nil, uint32(len(body))), body...)
}

func readSpec(fd int) (Spec, bool) {
	length := make([]byte, 4)
	if !readFull(fd, length) {
		return Spec{}, false
	}
	body := make([]byte, uint32At(length))
	if !readFull(fd, body) {
		return Spec{}, false
	}
	var fields []string
	for end := slices.Index(body, 0); end >= 0; end = slices.Index(body, 0) {
		fields, body = append(fields, string(body[:end])), body[end+1:]
	}
	mark, _ := strconv.ParseUint(fields[2], 10, 64)
	companions, _ := strconv.Atoi(fields[4])
	count, err := strconv.Atoi(fields[6])
	lists := fields[7:]
	return Spec{
		Path: fields[0], Dir: fields[1], Mark: proc.Mark(mark), VirtualClock: fields[3] == "true",
		Companions: companions, NoTerminal: fields[5] == "true", Args: lists[:count], Env: lists[count:],
	}, err == nil
}

// ReportKind says what a Report's value is.
type ReportKind byte

// A keeper sends Failed with an errno, or else Started with a process ID and later Exited with a wait status.
// Unless it is killed, it ends with Emptied, or with a Survivor for each process ID that it could not end and GaveUp.
// On a virtual clock it may send Unsupported with a reason in place of Failed, and Rested with an order's serial number.
// For each companion it sends CompanionStarted with a process ID, before Started, and may later send CompanionExited.
const (
	Failed ReportKind = iota + 1
	Started
	Exited
	Emptied
	Survivor
	GaveUp
	Unsupported
	Rested
	CompanionStarted
	CompanionExited
)

// Report is a message from a keeper.
type Report struct {
	Kind  ReportKind
	Value uint32
}

// A wait status takes this many bits.
const statusBits = 16

func companionExited(index int, status syscall.WaitStatus) Report {
	return Report{Kind: CompanionExited, Value: uint32(index)<<statusBits | uint32(uint16(status))}
}

// Companion reads the value of CompanionExited.
func (r Report) Companion() (index int, status syscall.WaitStatus) {
	return int(r.Value >> statusBits), syscall.WaitStatus(uint16(r.Value))
}

// ReportSize is the length of a Report on the link.
const ReportSize = 5

// DecodeReport reads a Report.
func DecodeReport(data [ReportSize]byte) Report {
	return Report{Kind: ReportKind(data[0]), Value: uint32At(data[1:])}
}

func (r Report) encode() []byte { return appendUint32([]byte{byte(r.Kind)}, r.Value) }

// encoding/binary would bring in reflect and unicode, and so delay init.
func appendUint32(data []byte, n uint32) []byte {
	return append(data, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
}

func uint32At(data []byte) uint32 {
	return uint32(data[0]) | uint32(data[1])<<8 | uint32(data[2])<<16 | uint32(data[3])<<24
}

func readFull(fd int, data []byte) bool {
	for len(data) > 0 {
		n, err := syscall.Read(fd, data)
		if err == syscall.EINTR {
			continue
		}
		if n <= 0 {
			return false
		}
		data = data[n:]
	}
	return true
}
