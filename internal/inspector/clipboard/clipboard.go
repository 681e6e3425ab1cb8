// Package clipboard reaches the system clipboard through whichever program the machine has.
package clipboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// limit is how long all the programs may take together. Over SSH and under WSLg some never return.
const limit = 2 * time.Second

type program struct{ copy, paste []string }

func programs() []program {
	if runtime.GOOS == "darwin" {
		return []program{{[]string{"pbcopy"}, []string{"pbpaste"}}}
	}
	return []program{
		{[]string{"wl-copy"}, []string{"wl-paste", "--no-newline"}},
		{[]string{"xclip", "-selection", "clipboard"}, []string{"xclip", "-selection", "clipboard", "-out"}},
		{[]string{"xsel", "--clipboard", "--input"}, []string{"xsel", "--clipboard", "--output"}},
		// The Windows clipboard, from WSL.
		{[]string{"clip.exe"}, []string{"powershell.exe", "-NoProfile", "-Command", "[Console]::Out.Write((Get-Clipboard -Raw))"}},
	}
}

// Copy puts text on the clipboard.
func Copy(ctx context.Context, text string) error {
	return try(ctx, func(p program) []string { return p.copy }, func(_ context.Context, cmd *exec.Cmd) error {
		// A program that stays behind to own the selection keeps its pipe open.
		cmd.Stdin, cmd.WaitDelay = strings.NewReader(text), 100*time.Millisecond
		if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
			return err
		}
		return nil
	})
}

// Paste returns the clipboard's text.
func Paste(ctx context.Context) (string, error) {
	var text []byte
	err := try(ctx, func(p program) []string { return p.paste }, func(ctx context.Context, cmd *exec.Cmd) error {
		// The output is read to its end here, since a WaitDelay would cut it short on a busy machine.
		stdout, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			return err
		}
		defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
		text, err = io.ReadAll(stdout)
		return cmp.Or(cmd.Wait(), err)
	})
	return string(text), err
}

// try runs the installed programs in turn until one works.
func try(ctx context.Context, command func(program) []string, run func(context.Context, *exec.Cmd) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var missing []string
	var failure error
	for _, p := range programs() {
		words := command(p)
		switch err := run(ctx, exec.CommandContext(ctx, words[0], words[1:]...)); {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return fmt.Errorf("%s did not finish within %v", words[0], limit)
		case errors.Is(err, exec.ErrNotFound):
			missing = append(missing, words[0])
		default:
			failure = fmt.Errorf("%s: %w", words[0], err)
		}
	}
	if failure == nil {
		failure = fmt.Errorf("found none of %s", strings.Join(missing, ", "))
	}
	return failure
}
