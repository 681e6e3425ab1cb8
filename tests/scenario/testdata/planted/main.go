// Command planted is a small full-screen program with the bug that $BUG names, or none.
//
// The keys m, x and 7 lead through its menus, and any other goes back to the first. Most bugs are at the end of that.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"
)

const (
	path         = "mx7"
	enter, leave = "\x1b[?1049h\x1b[?1000h\x1b[?1006h", "\x1b[?1000l\x1b[?1049l"
)

func main() {
	bug := os.Getenv("BUG")
	saved, err := term.MakeRaw(0)
	if err != nil {
		panic(err)
	}
	// While a goroutine blocks in a system call, Go's runtime keeps short timers, which settling must wait out.
	_ = syscall.SetNonblock(0, true)
	terminal := os.NewFile(0, "terminal")
	resized, keys := make(chan os.Signal, 1), make(chan string)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := terminal.Read(buffer)
			if err != nil {
				os.Exit(0)
			}
			keys <- string(buffer[:n])
		}
	}()
	fmt.Fprint(terminal, enter)
	for depth, typed := 0, 0; ; {
		width, _, _ := term.GetSize(0)
		if bug == "tiny" {
			_ = strings.Repeat("-", width-5)
		}
		fmt.Fprintf(terminal, "\x1b[H\x1b[2J%s\r\n[OK]", [...]string{"Home", "Tools", "Export", "Done"}[depth])
		var key string
		select {
		case <-resized:
			continue
		case key = <-keys:
		}
		typed += strings.Count(key, "z")
		switch {
		case key == "q":
			if bug != "raw" || depth != 2 {
				_ = term.Restore(0, saved)
			}
			if bug != "alt" || depth != 2 {
				fmt.Fprint(terminal, leave)
			}
			return
		case bug == "click" && depth == 1 && strings.HasPrefix(key, "\x1b[<0;2;2M"), bug == "long" && typed > 40:
			os.Exit(4)
		case depth < len(path) && key == path[depth:depth+1]:
			depth++
		default:
			depth = 0
		}
		if depth == len(path) {
			fail(bug)
		}
	}
}

func fail(bug string) {
	switch bug {
	case "signal":
		// Go's runtime would turn the signal into an exit status.
		_ = syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -SEGV $$"}, nil)
	case "exit":
		os.Exit(3)
	case "hang":
		for {
			_ = os.Getpid()
		}
	}
}
