package proc

import (
	"strconv"
	"syscall"
	"time"
	"unsafe"
)

// These are from linux/netlink.h, sock_diag.h, inet_diag.h and unix_diag.h. See sock_diag(7).
const (
	netlinkSockDiag = 4
	byFamily        = 20
	allStates       = ^uint32(0)
	anyCookie       = ^uint32(0)
	inetInfo        = 2
)

// The states of a TCP socket. A connected socket of another kind is Established too.
const (
	Established = 1 + iota
	SynSent
	SynReceived
	FinWait1
	FinWait2
	TimeWait
	Closed
	CloseWait
	LastAck
	Listening
)

// SocketInode reads a name from FileName.
func SocketInode(name string) (inode uint64, isSocket bool) {
	const prefix = "socket:["
	if len(name) <= len(prefix) || name[:len(prefix)] != prefix {
		return 0, false
	}
	inode, err := strconv.ParseUint(name[len(prefix):len(name)-1], 10, 64)
	return inode, err == nil
}

// SocketProtocol names the protocol of a thread's socket, such as TCP, TCPv6, UDP or UNIX-STREAM.
func SocketProtocol(tid, fd int) string {
	var name [32]byte
	n, _ := syscall.Getxattr(filePath(tid, fd), "system.sockprotoname", name[:])
	// The length counts a closing NUL.
	return string(name[:max(n-1, 0)])
}

// Address is one end of a socket. An IPv4 address is given in its mapped form, so that both families compare alike.
type Address struct {
	IP   [16]byte
	Port uint16
}

// InetSocket is what the kernel tells of a TCP or UDP socket. The counts and times are only for TCP.
type InetSocket struct {
	Inode         uint64
	State         uint8
	Local, Remote Address
	// Sent counts the bytes that the program has written, and Received those that have come for it.
	Sent, Received uint64
	// Unacked counts the segments that the peer has not confirmed, and NotSent the bytes that TCP still holds back.
	Unacked, NotSent uint32
	// SinceSent and SinceReceived are as coarse as the kernel's tick, which is up to 10 ms.
	SinceSent, SinceReceived time.Duration

	request inetRequest
}

// inetID is struct inet_diag_sockid.
type inetID struct {
	localPort, remotePort [2]byte
	local, remote         [16]byte
	_                     uint32    // the device
	_                     [2]uint32 // the cookie
}

// inetRequest is struct inet_diag_req_v2.
type inetRequest struct {
	family, protocol, extensions, _ uint8
	states                          uint32
	id                              inetID
}

// inetReply is struct inet_diag_msg.
type inetReply struct {
	family, state, _, _ uint8
	id                  inetID
	_                   [4]uint32
	inode               uint32
}

// tcpInfo is the start of struct tcp_info, as of Linux 4.19.
type tcpInfo struct {
	_                                    [6]uint32
	unacked                              uint32
	_                                    [4]uint32
	lastDataSent, _, lastDataReceived, _ uint32
	_                                    [17]uint32
	bytesReceived                        uint64
	_                                    [2]uint32
	notSent                              uint32
	_                                    [13]uint32
	bytesSent, bytesResent               uint64
}

// InetSockets lists the sockets of a family and a protocol in the caller's network namespace, or nothing if the kernel
// cannot be asked. It goes through the kernel's whole table, so use Refresh to follow one socket.
func (r *Reader) InetSockets(family, protocol uint8) (sockets []InetSocket) {
	request := inetRequest{family: family, protocol: protocol, extensions: 1 << (inetInfo - 1)}
	request.states = allStates &^ (1 << TimeWait)
	r.askSockDiag(bytesOf(&request), syscall.NLM_F_DUMP, func(reply []byte) {
		sockets = append(sockets, parseInetSocket(request, reply))
	})
	return sockets
}

// Refresh asks about a TCP socket again. It fails once the connection is gone.
func (r *Reader) Refresh(socket InetSocket) (now InetSocket, found bool) {
	r.askSockDiag(bytesOf(&socket.request), 0, func(reply []byte) { now = parseInetSocket(socket.request, reply) })
	return now, now.Inode == socket.Inode
}

func parseInetSocket(request inetRequest, message []byte) InetSocket {
	var reply inetReply
	var info tcpInfo
	copy(bytesOf(&info), attribute(message[copy(bytesOf(&reply), message):], inetInfo))
	request.id = reply.id
	return InetSocket{
		Inode: uint64(reply.inode), State: reply.state, request: request,
		Local:  addressOf(reply.family, reply.id.local, reply.id.localPort),
		Remote: addressOf(reply.family, reply.id.remote, reply.id.remotePort),
		Sent:   info.bytesSent - info.bytesResent + uint64(info.notSent), Received: info.bytesReceived,
		Unacked: info.unacked, NotSent: info.notSent,
		SinceSent:     time.Duration(info.lastDataSent) * time.Millisecond,
		SinceReceived: time.Duration(info.lastDataReceived) * time.Millisecond,
	}
}

func addressOf(family uint8, ip [16]byte, port [2]byte) Address {
	if family == syscall.AF_INET {
		ip = [16]byte{10: 0xff, 11: 0xff, 12: ip[0], 13: ip[1], 14: ip[2], 15: ip[3]}
	}
	return Address{IP: ip, Port: uint16(port[0])<<8 | uint16(port[1])}
}

// UnixPeer gives the other end of a Unix socket, which is 0 if it is unknown or not yet accepted, and whether something
// may still come from there. Datagram sockets never count as open: they carry logs, and get no answer.
func (r *Reader) UnixPeer(inode uint64) (peer uint64, open bool) {
	socket := r.unixSocket(inode)
	return socket.peer, socket.open
}

// IsUnixClient says whether a Unix socket has connected to a server, unlike one of a pair, which serves as a pipe.
func (r *Reader) IsUnixClient(inode uint64) bool {
	socket := r.unixSocket(inode)
	return socket.found && socket.open && (socket.peer == 0 || r.unixSocket(socket.peer).named)
}

// IsUnixServer says whether a Unix socket listens, or was accepted by one that does.
func (r *Reader) IsUnixServer(inode uint64) bool { return r.unixSocket(inode).named }

type unixSocket struct {
	found, open, named bool
	peer               uint64
}

func (r *Reader) unixSocket(inode uint64) unixSocket {
	const (
		showName, showPeer                              = 1, 4
		nameAttribute, peerAttribute, shutdownAttribute = 0, 2, 6
		nothingToReceive                                = 1
	)
	request := struct {
		family, _           uint8
		_                   uint16
		states, inode, show uint32
		cookie              [2]uint32
	}{family: syscall.AF_UNIX, inode: uint32(inode), show: showName | showPeer, cookie: [2]uint32{anyCookie, anyCookie}}
	socket := unixSocket{open: true}
	r.askSockDiag(bytesOf(&request), 0, func(message []byte) {
		var reply struct {
			family, kind, state, _ uint8
			_                      [3]uint32
		}
		var peer uint32
		var shutdown uint8
		attributes := message[copy(bytesOf(&reply), message):]
		copy(bytesOf(&peer), attribute(attributes, peerAttribute))
		copy(bytesOf(&shutdown), attribute(attributes, shutdownAttribute))
		socket = unixSocket{
			found: true, peer: uint64(peer), named: attribute(attributes, nameAttribute) != nil,
			open: reply.kind != syscall.SOCK_DGRAM && reply.state == Established && shutdown&nothingToReceive == 0,
		}
	})
	return socket
}

// askSockDiag sends one request, and passes on each reply. The kernel answers within the calls, so none of them waits.
func (r *Reader) askSockDiag(request []byte, flags uint16, take func(reply []byte)) {
	fd, err := syscall.Socket(syscall.AF_NETLINK,
		syscall.SOCK_RAW|syscall.SOCK_CLOEXEC|syscall.SOCK_NONBLOCK, netlinkSockDiag)
	if err != nil {
		return
	}
	defer syscall.Close(fd)
	header := syscall.NlMsghdr{
		Len: uint32(syscall.NLMSG_HDRLEN + len(request)), Type: byFamily, Flags: syscall.NLM_F_REQUEST | flags,
	}
	if _, err := syscall.Write(fd, append(bytesOf(&header), request...)); err != nil {
		return
	}
	// The kernel fills up to a page, and at most this much.
	for buffer := r.room(8192); ; {
		n, err := syscall.Read(fd, buffer)
		if err != nil {
			return
		}
		messages, _ := syscall.ParseNetlinkMessage(buffer[:n])
		for _, message := range messages {
			if message.Header.Type != byFamily {
				return
			}
			take(message.Data)
		}
	}
}

// attribute finds one value in a list of netlink attributes.
func attribute(list []byte, kind uint16) []byte {
	for len(list) >= syscall.SizeofRtAttr {
		var header syscall.RtAttr
		copy(bytesOf(&header), list)
		length := int(header.Len)
		if length < syscall.SizeofRtAttr || length > len(list) {
			return nil
		}
		if header.Type == kind {
			return list[syscall.SizeofRtAttr:length]
		}
		list = list[min((length+3)&^3, len(list)):]
	}
	return nil
}

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}
