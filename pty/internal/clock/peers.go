//go:build linux && (amd64 || arm64)

package clock

import (
	"maps"
	"slices"
	"strconv"
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// peers is what is known of the tree's connections.
type peers struct {
	// joined holds the sockets that went through connect or accept, unlike those of a socketpair. It gives the address of
	// the other end by their inodes.
	joined map[uint64]SocketAddress
	// changed means that there may be a new connection.
	changed bool
	// innerTCP lists the connections of the tree to itself. It is complete unless there is one to the outside.
	innerTCP []innerSocket
}

// reachesPeerAt handles a call whose argument at that place is an address, and whose next is its length.
func reachesPeerAt(arg int) func(*Supervisor, *thread) {
	return func(s *Supervisor, t *thread) {
		s.noteJoined(t, int(t.intArg(0)), t.arg(arg), uint32(t.arg(arg+1)))
		t.proceed()
	}
}

// sendMessage looks at the first message's address, which is out of the filter's reach.
func (s *Supervisor) sendMessage(t *thread) {
	var name struct {
		address   uint64
		length, _ uint32
	}
	if t.read(t.arg(1), bytesOf(&name)) && name.address != 0 {
		s.noteJoined(t, int(t.intArg(0)), name.address, name.length)
	}
	t.proceed()
}

func (s *Supervisor) accept(t *thread) {
	address, lengthAt := t.arg(1), t.arg(2)
	t.follow(func() {
		if t.result() >= 0 {
			var length uint32
			t.read(lengthAt, bytesOf(&length))
			s.noteJoined(t, int(t.result()), address, length)
		}
	})
}

func (s *Supervisor) noteJoined(t *thread, fd int, address uint64, length uint32) {
	if inode, ok := proc.SocketInode(proc.FileName(t.tid, fd)); ok {
		var peer SocketAddress
		t.read(address, peer[:min(int(length), len(peer))])
		s.peers.joined[inode], s.peers.changed = peer, true
	}
}

// findOutsidePeer names something that is not on the virtual clock and may yet answer the tree, or is nil.
func (s *Supervisor) findOutsidePeer() *Cause {
	ours := map[uint64]openFile{}
	for file := range s.openFiles {
		if inode, ok := proc.SocketInode(file.name); ok {
			ours[inode] = file
		}
	}
	maps.DeleteFunc(s.peers.joined, func(inode uint64, _ SocketAddress) bool { return ours[inode].holder == nil })
	s.peers.innerTCP = nil
	// Unlike sock_diag, these tables are there on every kernel, and show the network namespace that their process is in.
	tables := map[string][]inetSocket{}
	table := func(holder *process, name string) []inetSocket {
		path := holder.path("net/" + name)
		key := namespaceOf(holder) + name
		if _, known := tables[key]; !known {
			tables[key] = s.appendInetSockets(s.appendInetSockets(nil, path, ours), path+"6", ours)
		}
		return tables[key]
	}
	for _, inode := range slices.Sorted(maps.Keys(s.peers.joined)) {
		file, outside := ours[inode], false
		switch protocol := proc.SocketProtocol(file.holder.living(), file.fd); {
		case hasPrefix(protocol, "UNIX"):
			peer, open := s.reader.UnixPeer(inode)
			outside = open && ours[peer].holder == nil
		case hasPrefix(protocol, "UDP"):
			outside = datagramsLeadOutside(inode, table(file.holder, "udp"))
		case hasPrefix(protocol, "TCP"), hasPrefix(protocol, "MPTCP"):
			sockets := table(file.holder, "tcp")
			socket, connected := findSocket(inode, sockets)
			if outside = socket.leadsOutside(sockets); connected && !outside {
				s.peers.innerTCP = append(s.peers.innerTCP, innerSocket{openFile: file, inode: inode})
			}
		}
		if outside {
			cause := newCause(OutsidePeer, file.holder)
			cause.Peer = s.peers.joined[inode]
			return cause
		}
	}
	return nil
}

// namespaceOf tells network namespaces apart.
func namespaceOf(p *process) string {
	var name [32]byte
	if n, err := syscall.Readlink(p.path("ns/net"), name[:]); err == nil {
		return string(name[:n])
	}
	return p.path("net")
}

// inetSocket is a row of /proc/net/tcp or its like. An address is hexadecimal, with a colon before the port.
type inetSocket struct {
	local, remote string
	state, inode  uint64
}

// appendInetSockets adds the rows that belong to the tree.
func (s *Supervisor) appendInetSockets(sockets []inetSocket, path string, ours map[uint64]openFile) []inetSocket {
	text := s.reader.File(path)
	for text, _ = cutAfter(text, "\n"); len(text) > 0; text, _ = cutAfter(text, "\n") {
		var columns [10][]byte
		for i := range columns {
			columns[i], text = firstWord(text)
		}
		state, _ := strconv.ParseUint(string(columns[3]), 16, 8)
		if inode, _ := strconv.ParseUint(string(columns[9]), 10, 64); ours[inode].holder != nil {
			sockets = append(sockets, inetSocket{plainAddress(columns[1]), plainAddress(columns[2]), state, inode})
		}
	}
	return sockets
}

// plainAddress writes an IPv4 address alike for both families.
func plainAddress(column []byte) string {
	const mapped = "0000000000000000FFFF0000"
	if hasPrefix(string(column), mapped) {
		return string(column[len(mapped):])
	}
	return string(column)
}

func findSocket(inode uint64, sockets []inetSocket) (inetSocket, bool) {
	at := slices.IndexFunc(sockets, func(socket inetSocket) bool { return socket.inode == inode })
	if at < 0 {
		return inetSocket{}, false
	}
	return sockets[at], true
}

// leadsOutside is for a TCP socket.
func (socket inetSocket) leadsOutside(ours []inetSocket) bool {
	mayReceive := socket.state >= proc.Established && socket.state <= proc.FinWait2
	return mayReceive && !slices.ContainsFunc(ours, func(other inetSocket) bool {
		isOtherEnd := other.local == socket.remote && other.remote == socket.local
		// A connection that has not been accepted yet belongs to nobody.
		return isOtherEnd || other.state == proc.Listening && other.takes(socket)
	})
}

// datagramsLeadOutside is true for an unconnected socket, since where it has sent to is unknown.
func datagramsLeadOutside(inode uint64, ours []inetSocket) bool {
	socket, found := findSocket(inode, ours)
	return found && (socket.state != proc.Established || !slices.ContainsFunc(ours, func(other inetSocket) bool {
		return other.inode != inode && other.takes(socket)
	}))
}

// takes says whether a socket is bound to where another on the same machine leads.
func (socket inetSocket) takes(sender inetSocket) bool {
	const portLength = 4
	split := func(address string) (host, port string) {
		return address[:len(address)-portLength], address[len(address)-portLength:]
	}
	ownHost, ownPort := split(socket.local)
	fromHost, _ := split(sender.local)
	toHost, toPort := split(sender.remote)
	onAnyAddress := !slices.ContainsFunc([]byte(ownHost), func(c byte) bool { return c != '0' && c != ':' })
	return ownPort == toPort && (ownHost == toHost || onAnyAddress && fromHost == toHost)
}
