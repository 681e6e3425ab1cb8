// Command cgohost needs a shared library to start, and runs a program after it has left its first folder.
package main

// #cgo LDFLAGS: -Wl,--unresolved-symbols=ignore-all
// int answer(void);
import "C"

import (
	"log"
	"os"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

func main() {
	C.answer()
	if err := os.Chdir("/"); err != nil {
		log.Fatal(err)
	}
	p, err := pty.Start(pty.Config{
		Path: "/bin/sh", Args: []string{"sh", "-c", "echo ran $LD_LIBRARY_PATH"}, Width: 80, Height: 24,
		Output: func(output []byte) []byte { _, _ = os.Stdout.Write(output); return nil },
	})
	if err != nil {
		log.Fatal(err)
	}
	<-p.Ended()
	p.Close()
}
