//go:build linux && amd64

package clock

import (
	"maps"
	"slices"
	"strconv"
	"syscall"
)

// peers is what is known of the tree's connections.
type peers struct {
	// joined holds the inodes of the sockets that went through connect or accept, unlike those of a socketpair.
	joined map[uint64]bool
	// changed means that there may be a new connection.
	changed bool
	outside bool
	// innerTCP lists the connections of the tree to itself. It is complete unless there is one to the outside.
	innerTCP []openFile
}

func (s *Supervisor) connect(t *thread) {
	s.noteJoined(t, int(t.intArg(0)))
	t.proceed()
}

// sendMessage looks at the first message's address, which is out of the filter's reach.
func (s *Supervisor) sendMessage(t *thread) {
	var address uint64
	if t.read(t.arg(1), bytesOf(&address)) && address != 0 {
		s.noteJoined(t, int(t.intArg(0)))
	}
	t.proceed()
}

func (s *Supervisor) accept(t *thread) {
	t.follow(func() {
		if t.result() >= 0 {
			s.noteJoined(t, int(t.result()))
		}
	})
}

func (s *Supervisor) noteJoined(t *thread, fd int) {
	if inode, ok := socketInode(linkTarget(t.filePath(fd))); ok {
		s.peers.joined[inode], s.peers.changed = true, true
	}
}

func socketInode(name string) (uint64, bool) {
	if !isSocket(name) {
		return 0, false
	}
	inode, err := strconv.ParseUint(name[len("socket:["):len(name)-1], 10, 64)
	return inode, err == nil
}

// hasOutsidePeer says whether something that is not on the virtual clock may yet answer the tree.
func (s *Supervisor) hasOutsidePeer() bool {
	ours := map[uint64]openFile{}
	for file := range s.openFiles {
		if inode, ok := socketInode(file.name); ok {
			ours[inode] = file
		}
	}
	maps.DeleteFunc(s.peers.joined, func(inode uint64, _ bool) bool { return ours[inode].holder == nil })
	s.peers.innerTCP = nil
	tables := map[string][]inetSocket{}
	for inode := range s.peers.joined {
		var name [32]byte
		n, _ := syscall.Getxattr(ours[inode].path(), "system.sockprotoname", name[:])
		switch protocol := string(name[:max(n, 0)]); {
		case hasPrefix(protocol, "UNIX"):
			if peer, open := unixPeer(inode); open && ours[peer].holder == nil {
				return true
			}
		case hasPrefix(protocol, "TCP"), hasPrefix(protocol, "MPTCP"), hasPrefix(protocol, "UDP"):
			table := ours[inode].holder.path("net/tcp")
			if hasPrefix(protocol, "UDP") {
				table = table[:len(table)-3] + "udp"
			}
			if tables[table] == nil {
				tables[table] = s.appendInetSockets(s.appendInetSockets(nil, table, ours), table+"6", ours)
			}
			if leadsOutside(inode, tables[table], hasPrefix(protocol, "UDP")) {
				return true
			}
			if !hasPrefix(protocol, "UDP") {
				s.peers.innerTCP = append(s.peers.innerTCP, ours[inode])
			}
		}
	}
	return false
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

func leadsOutside(inode uint64, ours []inetSocket, datagrams bool) bool {
	const established, synSent, synReceived, finWait1, finWait2 = 1, 2, 3, 4, 5
	at := slices.IndexFunc(ours, func(socket inetSocket) bool { return socket.inode == inode })
	if at < 0 {
		return false
	}
	socket := ours[at]
	if datagrams {
		// The other end is seldom connected, or bound to one address. Where an unconnected socket has sent to is unknown.
		port := func(address string) string { return address[len(address)-4:] }
		return socket.state != established || !slices.ContainsFunc(ours, func(other inetSocket) bool {
			return other.inode != inode && port(other.local) == port(socket.remote) && socket.local[:len(socket.local)-4]+port(other.local) == socket.remote
		})
	}
	return slices.Contains([]uint64{established, synSent, synReceived, finWait1, finWait2}, socket.state) &&
		!slices.ContainsFunc(ours, func(other inetSocket) bool { return other.local == socket.remote && other.remote == socket.local })
}

// unixPeer asks sock_diag(7) for the other end of a Unix socket, which is 0 if it is unknown or not yet accepted.
// Datagram sockets never count as open: they carry logs, and get no answer.
func unixPeer(inode uint64) (peer uint64, open bool) {
	const (
		netlinkSockDiag, byFamily, showPeer = 4, 20, 4
		peerAttribute, shutdownAttribute    = 2, 6
		established, nothingToReceive       = 1, 1
	)
	fd, err := syscall.Socket(syscall.AF_NETLINK, syscall.SOCK_RAW|syscall.SOCK_CLOEXEC|syscall.SOCK_NONBLOCK, netlinkSockDiag)
	if err != nil {
		return 0, true
	}
	defer closeFile(fd)
	request := struct {
		header                      syscall.NlMsghdr
		family, states, inode, show uint32
		cookie                      uint64
	}{family: syscall.AF_UNIX, inode: uint32(inode), show: showPeer, cookie: ^uint64(0)}
	request.header = syscall.NlMsghdr{Len: uint32(len(bytesOf(&request))), Type: byFamily, Flags: syscall.NLM_F_REQUEST}
	var reply struct {
		header                 syscall.NlMsghdr
		family, kind, state, _ uint8
		_                      [3]uint32
		// Each of those that come fits in four bytes.
		attributes [8]struct {
			length, kind uint16
			value        uint32
		}
	}
	_, _ = syscall.Write(fd, bytesOf(&request))
	if _, err := syscall.Read(fd, bytesOf(&reply)); err != nil || reply.header.Type != byFamily {
		return 0, true
	}
	open = reply.kind != syscall.SOCK_DGRAM && reply.state == established
	for _, attribute := range reply.attributes {
		switch attribute.kind {
		case peerAttribute:
			peer = uint64(attribute.value)
		case shutdownAttribute:
			open = open && attribute.value&nothingToReceive == 0
		}
	}
	return peer, open
}
