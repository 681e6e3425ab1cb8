//go:build linux

// Command probe does one thing that a test needs a program to do. Its first argument says which.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

var probes = map[string]func(){
	"hide": func() {
		must(call(syscall.SYS_PRCTL, syscall.PR_SET_DUMPABLE, 0))
		linger()
	},
	"change-user": func() {
		must(syscall.Setreuid(os.Geteuid(), os.Geteuid()))
		linger()
	},
	"linger": linger,
}

func init() {
	// This runs the probe that the rest of the arguments name, once the main thread has left.
	probes["leaderless"] = func() {
		os.Args = os.Args[1:]
		go func() {
			for _, err := os.Readlink("/proc/self/cwd"); err == nil; _, err = os.Readlink("/proc/self/cwd") {
				runtime.Gosched()
			}
			main()
			os.Exit(0)
		}()
		must(call(syscall.SYS_EXIT))
	}
}

func main() { probes[os.Args[1]]() }

func linger() {
	signal.Ignore(syscall.SIGHUP)
	fmt.Printf("pid %d.\n", os.Getpid())
	idle()
}

func idle() {
	for {
		_ = syscall.Pause()
	}
}

//go:uintptrescapes
func call(number uintptr, args ...uintptr) error {
	args = append(args, make([]uintptr, 6)...)
	if _, _, errno := syscall.Syscall6(number, args[0], args[1], args[2], args[3], args[4], args[5]); errno != 0 {
		return errno
	}
	return nil
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
