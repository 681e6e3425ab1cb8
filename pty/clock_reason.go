package pty

import (
	"encoding/binary"
	"net/netip"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
)

// WhyNotSkipping says what in the program keeps its virtual clock at real speed, or is empty.
func (p *Process) WhyNotSkipping() string {
	if !p.onVirtualClock() {
		return ""
	}
	return explain(p.clock.control.slowness())
}

// ClockHindrance says what one of the program's processes last failed to do because of the virtual clock, or is empty.
func (p *Process) ClockHindrance() string {
	if !p.onVirtualClock() {
		return ""
	}
	return explain(p.clock.control.hindrance())
}

func explain(cause clock.Cause) string {
	who := printable(cause.Program[:])
	if who == "" {
		who = "a process"
	}
	switch cause.Kind {
	case clock.OutsidePeer:
		return who + " has a connection to " + peerName(cause.Peer) + ", outside the program's own processes"
	case clock.TerminalTimeout:
		return who + " waits on a terminal's own timeout (VTIME), which the kernel keeps"
	case clock.SocketTimeout:
		return who + " waits on a socket's own timeout (SO_RCVTIMEO or SO_SNDTIMEO), which the kernel keeps"
	case clock.RingWait:
		return who + " waits in io_uring, whose timeouts the kernel keeps"
	case clock.HeldBackTCP:
		return who + " has a TCP connection within the program, on which the kernel may be holding bytes back"
	case clock.KernelTimerfd:
		return who + " uses a timerfd, which this system does not let the clock fire (pidfd_getfd is denied, as in Docker)"
	case clock.ReadsRealClock:
		return who + " reads the real clock, since it is a 32-bit program or its memory cannot be read"
	case clock.EndlessWork:
		return who + " has been computing without a pause"
	case clock.LostRights:
		return who + " is setuid or setgid, or has file capabilities, and ran without those rights on the virtual clock"
	case clock.TriedToTrace:
		return who + " tried to trace a process, as debuggers and LeakSanitizer do, which fails on the virtual clock"
	}
	return ""
}

// peerName reads Linux's struct sockaddr_un, sockaddr_in or sockaddr_in6.
func peerName(address clock.SocketAddress) string {
	const unix, inet, inet6 = 1, 2, 10
	port := binary.BigEndian.Uint16(address[2:])
	switch family := binary.NativeEndian.Uint16(address[:]); {
	case family == inet:
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(address[4:])), port).String()
	case family == inet6:
		return netip.AddrPortFrom(netip.AddrFrom16([16]byte(address[8:])).Unmap(), port).String()
	case family == unix && address[2] != 0:
		return printable(address[2:])
	case family == unix && address[3] != 0:
		return "@" + printable(address[3:])
	}
	return "a peer"
}

// printable reads a name that the program has chosen, up to its first zero.
func printable(field []byte) string {
	name, _, _ := strings.Cut(string(field), "\x00")
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, name)
}
