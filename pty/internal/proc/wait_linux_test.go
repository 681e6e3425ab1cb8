package proc

import (
	"net"
	"os"
	"reflect"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestWhatAThreadWaitsForIsReadFromItsCall(t *testing.T) {
	if !ShowsOurCalls() {
		t.Skip("needs a kernel that shows this program's system calls")
	}
	var pipe [2]int
	epoll, err := unix.EpollCreate1(0)
	if err != nil || unix.Pipe(pipe[:]) != nil {
		t.Fatal(err)
	}
	in, buffer, hour := pipe[0], make([]byte, 1), unix.NsecToTimespec(int64(time.Hour))
	if err := unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, in, &unix.EpollEvent{Events: unix.EPOLLIN}); err != nil {
		t.Fatal(err)
	}
	watching := Wait{Kind: OnFiles, Timeout: time.Hour, Files: []WatchedFile{{in, true}}}
	for name, c := range map[string]struct {
		call func()
		want Wait
	}{
		"read": {func() {}, Wait{Kind: OnFiles, Timeout: Forever, Files: watching.Files, InRead: true}},
		"poll": {func() {
			_, _ = unix.Ppoll([]unix.PollFd{{Fd: -1}, {Fd: int32(in), Events: unix.POLLIN}}, new(hour), nil)
		}, watching},
		"epoll": {func() { _, _ = unix.EpollWait(epoll, make([]unix.EpollEvent, 1), 3600_000) }, watching},
		"select": {func() {
			var set unix.FdSet
			set.Set(in)
			_, _ = unix.Pselect(in+1, &set, nil, nil, new(hour), nil)
		}, watching},
	} {
		tids, done := make(chan int), make(chan struct{})
		go func() {
			runtime.LockOSThread()
			tids <- unix.Gettid()
			c.call()
			_, _ = unix.Read(in, buffer)
			close(done)
		}()
		var got Wait
		for tid, limit := <-tids, time.Now().Add(10*time.Second); !reflect.DeepEqual(got, c.want); runtime.Gosched() {
			if got = new(Reader).Wait(os.Getpid(), tid); time.Now().After(limit) {
				t.Fatalf("%s: got %+v, want %+v", name, got, c.want)
			}
		}
		_, _ = unix.Write(pipe[1], []byte{0})
		<-done
	}
}

func TestACallOfAnotherKindOfProgramIsNotRead(t *testing.T) {
	for text, want := range map[string]bool{
		"0 0x3 0x7ffd0000 0x1 0x0 0x0 0x0 0x7ffd1000aaa0 0x7f00\n": true,
		"3 0x3 0xffd00000 0x1 0x0 0x0 0x0 0xffd01000 0xf700\n":     false,
		"-1 0x7ffd1000aaa0 0x7f00\n":                               false,
		"running\n":                                                false,
		"":                                                         false,
	} {
		if _, known := ParseCall([]byte(text)); known != want {
			t.Errorf("%q: known is %v", text, known)
		}
	}
}

func TestTheBytesOfAConnectionAreCounted(t *testing.T) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := net.Dial("tcp4", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	server, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	var reader Reader
	sockets := reader.InetSockets(syscall.AF_INET, syscall.IPPROTO_TCP)
	local, remote := client.LocalAddr().(*net.TCPAddr).AddrPort(), client.RemoteAddr().(*net.TCPAddr).AddrPort()
	at := slices.IndexFunc(sockets, func(socket InetSocket) bool {
		return socket.Local == Address{local.Addr().As16(), local.Port()} && socket.Remote.Port == remote.Port()
	})
	if at < 0 {
		t.Fatalf("%v is not among %+v", local, sockets)
	}
	_, _ = client.Write([]byte("question"))
	_, _ = server.Write([]byte("answer"))
	_, _ = client.Read(make([]byte, 9))
	if now, found := reader.Refresh(sockets[at]); !found || now.State != Established || now.Sent != 8 || now.Received != 6 {
		t.Errorf("found is %v, with %+v", found, now)
	}
	_ = client.Close()
	if _, found := reader.Refresh(sockets[at]); found {
		t.Error("a closed socket was found")
	}
}
