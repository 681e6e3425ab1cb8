package pty

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// startBeside runs a script on the terminal, and others beside it, in a fresh folder.
func startBeside(t *testing.T, virtual bool, script string, beside ...string) (
	p *Process, screen, logs *transcript, dir string, err error,
) {
	t.Helper()
	screen, logs, dir = &transcript{}, &transcript{}, t.TempDir()
	config := Config{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: os.Environ(), Dir: dir, Width: 80,
		Height: 24, Output: screen.add}
	for _, script := range beside {
		config.Companions = append(config.Companions, Companion{
			Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: os.Environ(), Dir: dir,
			Output: func(output []byte) { logs.add(output) },
		})
	}
	if virtual {
		config.VirtualTime = time.Now()
	}
	if p, err = Start(config); errors.Is(err, errors.ErrUnsupported) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p, screen, logs, dir, p.Release(t.Context(), time.Second/2)
}

func onBothClocks(t *testing.T, test func(t *testing.T, virtual bool)) {
	t.Run("real", func(t *testing.T) { test(t, false) })
	t.Run("virtual", func(t *testing.T) { test(t, true) })
}

func TestCompanionsStartInOrderAndOffTheTerminal(t *testing.T) {
	onBothClocks(t, func(t *testing.T, virtual bool) {
		const work = `i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done; `
		p, screen, logs, _, err := startBeside(t, virtual,
			`cat order; for fd in 0 1 2 3 4 5; do [ -e /dev/fd/$fd ] && echo $fd; done; read x`,
			work+`echo first >> order; (: </dev/tty) 2>/dev/null || echo no terminal >&2; exec sleep 999`,
			work+`echo second >> order`)
		if err != nil || !p.Settle(t.Context()) {
			t.Fatal(err)
		}
		if got := strings.Fields(screen.String()); strings.Join(got, " ") != "first second 0 1 2" {
			t.Errorf("the screen has %q", got)
		}
		if p.DrainCompanions(); logs.String() != "no terminal\n" {
			t.Errorf("they wrote %q", logs.String())
		}
	})
}

func TestACompanionThatFailsKeepsTheProgramFromRunning(t *testing.T) {
	onBothClocks(t, func(t *testing.T, virtual bool) {
		p, _, logs, dir, err := startBeside(t, virtual, `touch ran`, `exec sleep 999`, `echo no port; exit 3`)
		failed, _ := errors.AsType[*CompanionError](err)
		if failed == nil || failed.Index != 1 || failed.Exit == nil || failed.Exit.Code != 3 ||
			logs.String() != "no port\n" {
			t.Fatalf("got %+v and %q", failed, logs.String())
		}
		p.Close()
		if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil || p.Leftovers() != nil {
			t.Errorf("the program ran, or something is left: %v", p.Leftovers())
		}
	})
}

func TestCtrlCSparesACompanionAndItsCrashIsKnown(t *testing.T) {
	onBothClocks(t, func(t *testing.T, virtual bool) {
		p, _, _, dir, err := startBeside(t, virtual, `exec cat`, `mkfifo order; read x < order; kill -SEGV $$`)
		if err != nil || !p.Settle(t.Context()) {
			t.Fatal(err)
		}
		if _, err := p.Write(t.Context(), []byte{3}); err != nil {
			t.Fatal(err)
		}
		<-p.Ended()
		if exit, exited := p.CompanionExit(0); exited {
			t.Fatalf("it ended with the program: %+v", exit)
		}
		if err := os.WriteFile(filepath.Join(dir, "order"), []byte("\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		eventually(t, "the crash", func() bool {
			exit, _ := p.CompanionExit(0)
			return exit.Signal == syscall.SIGSEGV
		})
	})
}

func TestCompanionsOutliveTheProgramAtTheClose(t *testing.T) {
	onBothClocks(t, func(t *testing.T, virtual bool) {
		p, _, logs, _, err := startBeside(t, virtual, `trap 'echo saved > state; exit' HUP; sleep 999 & wait`,
			`trap 'cat state; exit 1' TERM; sleep 999 & wait`)
		if err != nil || !p.Settle(t.Context()) {
			t.Fatal(err)
		}
		p.Close()
		if _, counts := p.CompanionExit(0); counts || !strings.Contains(logs.String(), "saved") ||
			p.Leftovers() != nil {
			t.Errorf("its end counts: %v; it wrote %q; left: %v", counts, logs.String(), p.Leftovers())
		}
	})
}

func TestACompanionWhosePipeIsFullHasNotSettled(t *testing.T) {
	onBothClocks(t, func(t *testing.T, virtual bool) {
		p, screen, _, _, err := startBeside(t, virtual, `ls; read x`, `head -c 8000000 /dev/zero; touch written`)
		if err != nil || !p.Settle(t.Context()) || !strings.Contains(screen.String(), "written") {
			t.Errorf("got %v and %q", err, screen.String())
		}
	})
}
