package pty

import (
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// fileInspector tells what the files are on which threads wait.
type fileInspector struct {
	reader   *proc.Reader
	terminal *terminal
	// device is the number of our terminal, and terminals holds that of each process's own.
	device    int
	terminals map[int]int

	// sockets is what is known of those in this look, by inode, and earlier of those in the last.
	sockets, earlier map[uint64]socket
	// tables holds the kernel's TCP sockets of each family, once this look has needed them.
	tables      map[uint8][]proc.InetSocket
	connections []judge.Connection
	// missedTerminal says that bytes may be on their way through a terminal inside the tree.
	missedTerminal bool
}

// socket is a pipe in all but name, a server's, or a client's.
type socket struct {
	isPipe, isClient bool
	// tcp is set if the kernel counts its bytes.
	tcp *proc.InetSocket
}

func newFileInspector(reader *proc.Reader, terminal *terminal) fileInspector {
	var status unix.Stat_t
	_ = control(terminal.slave, func(fd int) error { return unix.Fstat(fd, &status) })
	return fileInspector{reader: reader, terminal: terminal, device: int(status.Rdev)}
}

// begin comes before each look.
func (in *fileInspector) begin() {
	in.earlier, in.sockets, in.tables = in.sockets, map[uint64]socket{}, map[uint8][]proc.InetSocket{}
	in.connections, in.missedTerminal = nil, false
}

// read goes through the files of a wait, and shortens its timeout by theirs.
func (in *fileInspector) read(t judge.Thread, wait *proc.Wait) (waits judge.Waits) {
	// An epoll set can hold others, or be polled itself.
	const maxInnerSets = 4
	for i, innerSets := 0, 0; i < len(wait.Files); i++ {
		file := wait.Files[i]
		name := proc.FileName(t.TID, file.FD)
		inode, isSocket := proc.SocketInode(name)
		switch {
		case isSocket:
			waits |= in.readSocket(t, file.FD, inode)
		case !file.ForInput:
			waits |= judge.OnRoomToWrite
		case name == "/dev/tty" || name == "/dev/ptmx" || strings.HasPrefix(name, "/dev/pts/"):
			waits |= in.readTerminal(t, file.FD, name, wait)
		case name == "anon_inode:[timerfd]":
			if left := in.reader.TimerfdLeft(t.PID, t.TID, file.FD); left < wait.Timeout {
				wait.Timeout, wait.CountsDown = left, true
			}
		case name == "anon_inode:[eventpoll]" && innerSets < maxInnerSets:
			wait.Files, innerSets = append(wait.Files, in.reader.EpollFiles(t.PID, t.TID, file.FD)...), innerSets+1
		case !strings.HasPrefix(name, "anon_inode:"):
			waits |= judge.OnPipe
		}
	}
	return waits
}

func (in *fileInspector) readTerminal(t judge.Thread, fd int, name string, wait *proc.Wait) judge.Waits {
	isMaster := strings.HasSuffix(name, "/ptmx")
	noteTimeout := func(terminal int) {
		if wait.InRead && !isMaster {
			wait.Timeout = proc.TerminalTimeout(terminal)
		}
	}
	if name == in.terminal.slave.Name() || name == "/dev/tty" && in.terminals[t.PID] == in.device {
		_ = control(in.terminal.master, func(master int) error {
			noteTimeout(master)
			return nil
		})
		return judge.OnTerminal
	}
	// This is a terminal inside the tree, as under tmux, script or an editor's terminal window.
	errno := proc.Borrow(t.PID, t.TID, fd, func(inner int) {
		proc.FlushTerminal(inner)
		noteTimeout(inner)
	})
	in.missedTerminal = in.missedTerminal || errno != 0
	return judge.OnPipe
}

func (in *fileInspector) readSocket(t judge.Thread, fd int, inode uint64) judge.Waits {
	found, seen := in.sockets[inode]
	if !seen {
		if found, seen = in.earlier[inode]; !seen {
			found = in.identify(t, fd, inode)
		} else if found.tcp != nil {
			now, _ := in.reader.Refresh(*found.tcp)
			if found.isClient = mayReceive(now); found.isClient {
				found.tcp = &now
			}
		}
		if in.sockets[inode] = found; found.isClient {
			in.connections = append(in.connections, connectionOf(inode, found.tcp))
		}
	}
	if found.isPipe {
		return judge.OnPipe
	}
	return judge.OnSocket
}

var tcpFamilies = map[string]uint8{"TCP": syscall.AF_INET, "TCPv6": syscall.AF_INET6}

func (in *fileInspector) identify(t judge.Thread, fd int, inode uint64) socket {
	protocol := proc.SocketProtocol(t.TID, fd)
	if strings.HasPrefix(protocol, "UNIX") {
		isClient := in.reader.IsUnixClient(inode)
		return socket{isClient: isClient, isPipe: !isClient && !in.reader.IsUnixServer(inode)}
	}
	family, isTCP := tcpFamilies[protocol]
	if !isTCP {
		return socket{isClient: strings.HasPrefix(protocol, "UDP"), isPipe: protocol == "NETLINK"}
	}
	if _, listed := in.tables[family]; !listed {
		in.tables[family] = in.reader.InetSockets(family, syscall.IPPROTO_TCP)
	}
	at := slices.IndexFunc(in.tables[family], func(listed proc.InetSocket) bool { return listed.Inode == inode })
	if at < 0 {
		// It is in another network namespace, or the kernel will not say.
		return socket{isClient: true}
	}
	tcp := in.tables[family][at]
	return socket{isClient: mayReceive(tcp), tcp: &tcp}
}

func mayReceive(tcp proc.InetSocket) bool {
	return slices.Contains([]uint8{proc.Established, proc.SynSent, proc.FinWait1, proc.FinWait2}, tcp.State)
}

func connectionOf(inode uint64, tcp *proc.InetSocket) judge.Connection {
	if tcp == nil {
		return judge.Connection{Inode: inode}
	}
	return judge.Connection{
		Inode: inode, Counted: true, Connecting: tcp.State == proc.SynSent, Sent: tcp.Sent, Received: tcp.Received,
		Unconfirmed: tcp.Unacked > 0 || tcp.NotSent > 0, SinceSent: tcp.SinceSent, SinceReceived: tcp.SinceReceived,
	}
}
