//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

func makeRaw(fd int, minimum, tenths uint8) {
	settings, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	must(err)
	settings.Lflag &^= unix.ICANON | unix.ECHO
	settings.Cc[unix.VMIN], settings.Cc[unix.VTIME] = minimum, tenths
	must(unix.IoctlSetTermios(fd, unix.TCSETS, settings))
}

func duration(arg int) time.Duration {
	length, err := time.ParseDuration(os.Args[arg])
	must(err)
	return length
}

func eachKey(react func(count int)) {
	makeRaw(0, 1, 0)
	for count := 1; ; count++ {
		if _, err := os.Stdin.Read(make([]byte, 1)); err != nil {
			return
		}
		react(count)
	}
}

func tick(interval time.Duration) {
	count := 0
	for range time.Tick(interval) {
		count++
		fmt.Printf("t%d.", count)
	}
}

func awaitAnswer(peer net.Conn) {
	must(peer.SetDeadline(time.Now().Add(time.Minute)))
	answer, err := bufio.NewReader(peer).ReadString('.')
	fmt.Println(answer, err)
	must(peer.Close())
	time.Sleep(time.Hour)
	fmt.Println("an hour later")
	idle()
}

func ask(network, address string) {
	peer, err := net.Dial(network, address)
	must(err)
	_, _ = peer.Write([]byte("?"))
	awaitAnswer(peer)
}

func init() {
	probes["tick"] = func() { tick(duration(2)) }
	// A timer behind a ticker cannot be seen from outside a Go program.
	probes["debounce"] = func() {
		go func() {
			for range time.Tick(16 * time.Millisecond) {
				continue
			}
		}()
		eachKey(func(count int) { time.AfterFunc(400*time.Millisecond, func() { fmt.Printf("n=%d.", count) }) })
	}
	probes["stamp-keys"] = func() {
		begun := time.Now()
		go tick(time.Second)
		eachKey(func(int) { fmt.Printf("key at %d.", time.Since(begun).Milliseconds()) })
	}
	probes["spin"] = func() {
		eachKey(func(count int) {
			for begun := time.Now(); time.Since(begun) < 120*time.Millisecond; {
				continue
			}
			fmt.Printf("n=%d.", count)
		})
	}
	probes["spin-on-system-call"] = func() {
		var first, now unix.Timespec
		for must(unix.ClockGettime(unix.CLOCK_MONOTONIC, &first)); now.Nano() < first.Nano()+12e7; {
			must(unix.ClockGettime(unix.CLOCK_MONOTONIC, &now))
		}
		fmt.Print("done")
		idle()
	}
	probes["compute-until-timer"] = func() {
		var done atomic.Bool
		time.AfterFunc(50*time.Millisecond, func() { done.Store(true) })
		for !done.Load() {
			continue
		}
		fmt.Print("done")
		idle()
	}
	probes["collect-garbage"] = func() {
		begun := time.Now()
		var kept [][]byte
		for i := range 200_000 {
			if kept = append(kept, make([]byte, 500)); i%20_000 == 0 {
				kept = nil
			}
		}
		runtime.GC()
		fmt.Print("took ", time.Since(begun).Truncate(time.Millisecond))
		idle()
	}
	probes["query"] = func() {
		makeRaw(0, 1, 0)
		for range 100 {
			fmt.Print("?")
			if ready, _ := unix.Poll([]unix.PollFd{{Events: unix.POLLIN}}, 1); ready == 0 {
				fmt.Print("unanswered")
			}
			_, _ = os.Stdin.Read(make([]byte, 1))
			time.Sleep(time.Second)
		}
	}
	probes["read-late"] = func() {
		makeRaw(0, 1, 0)
		time.Sleep(duration(2))
		eachKey(func(count int) { time.AfterFunc(400*time.Millisecond, func() { fmt.Printf("n=%d.", count) }) })
	}
	// nest runs the rest of its arguments in a terminal of its own.
	probes["nest"] = func() {
		makeRaw(0, 1, 0)
		inner, err := pty.Start(exec.Command(os.Args[2], os.Args[3:]...))
		must(err)
		go func() { _, _ = io.Copy(inner, os.Stdin) }()
		_, _ = io.Copy(os.Stdout, inner)
	}
	probes["ping-pong"] = func() {
		master, slave, err := pty.Open()
		must(err)
		makeRaw(int(slave.Fd()), 1, 0)
		go func() { _, _ = io.Copy(slave, slave) }()
		took, key := time.Duration(0), make([]byte, 1)
		// The rests keep a slow machine from being taken for work that does not end.
		for range 10 {
			time.Sleep(time.Second)
			begun := time.Now()
			for range 2000 {
				_, _ = master.Write(key)
				_, _ = master.Read(key)
			}
			took += time.Since(begun).Truncate(time.Millisecond)
		}
		fmt.Print("took ", took)
	}
	probes["ask"] = func() { ask(os.Args[2], os.Args[3]) }
	probes["ask-unconnected"] = func() {
		peer, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		must(err)
		_, _, err = peer.WriteMsgUDPAddrPort([]byte("?"), nil, netip.MustParseAddrPort(os.Args[2]))
		must(err)
		awaitAnswer(peer)
	}
	probes["serve"] = func() {
		listener, err := net.Listen("unix", os.Args[2])
		must(err)
		peer, err := listener.Accept()
		must(err)
		awaitAnswer(peer)
	}
	probes["ask-self"] = func() {
		listener, err := net.Listen(os.Args[2], os.Args[3])
		must(err)
		go func() {
			peer, err := listener.Accept()
			must(err)
			time.Sleep(50 * time.Second)
			_, _ = peer.Write([]byte("answer."))
		}()
		ask(os.Args[2], listener.Addr().String())
	}
	probes["nap"] = func() {
		time.Sleep(duration(2))
		fmt.Println("awake")
	}
	probes["hide-and-nap"] = func() {
		must(call(syscall.SYS_PRCTL, syscall.PR_SET_DUMPABLE, 0))
		time.Sleep(time.Hour)
		fmt.Println("awake")
	}
	probes["exec-from-thread"] = func() {
		time.AfterFunc(time.Minute, func() { must(syscall.Exec(os.Args[0], []string{os.Args[0], "nap", "1m"}, nil)) })
		time.Sleep(time.Hour)
	}
	// Nagle's algorithm holds back each second write until the kernel's own timer acknowledges the first.
	probes["chat"] = func() {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(err)
		client, err := net.Dial("tcp", listener.Addr().String())
		must(err)
		server, err := listener.Accept()
		must(err)
		must(client.(*net.TCPConn).SetNoDelay(false))
		go func() {
			for {
				_, _ = io.ReadFull(server, make([]byte, 2))
				_, _ = server.Write([]byte("!"))
			}
		}()
		must(client.SetDeadline(time.Now().Add(time.Minute)))
		for range 5 {
			_, _ = client.Write([]byte("a"))
			_, _ = client.Write([]byte("b"))
			_, err := client.Read(make([]byte, 1))
			must(err)
		}
		fmt.Println("done")
	}
	probes["close-timers"] = func() {
		for round := range time.Duration(100) {
			due := (round + 1) * 100 * time.Millisecond
			time.AfterFunc(due-4*time.Nanosecond, func() { fmt.Print("a") })
			time.AfterFunc(due, func() { fmt.Print("b") })
		}
		idle()
	}
	// The reader takes the only processor with it into each read.
	probes["one-processor"] = func() {
		runtime.GOMAXPROCS(1)
		counts := make(chan int, 1)
		go eachKey(func(count int) { counts <- count })
		for count := range counts {
			fmt.Printf("n=%d.", count)
		}
	}
}
