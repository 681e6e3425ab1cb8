package tui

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

// clipboardLimit is how long all the clipboardPrograms may take together. Over SSH and under WSLg some never return.
const clipboardLimit = 2 * time.Second

type clipboardProgram struct{ copy, paste []string }

func clipboardPrograms() []clipboardProgram {
	if runtime.GOOS == "darwin" {
		return []clipboardProgram{{[]string{"pbcopy"}, []string{"pbpaste"}}}
	}
	return []clipboardProgram{
		{[]string{"wl-copy"}, []string{"wl-paste", "--no-newline"}},
		{[]string{"xclip", "-selection", "clipboard"}, []string{"xclip", "-selection", "clipboard", "-out"}},
		{[]string{"xsel", "--clipboard", "--input"}, []string{"xsel", "--clipboard", "--output"}},
		// The Windows clipboard, from WSL.
		{[]string{"clip.exe"}, []string{"powershell.exe", "-NoProfile", "-Command", "[Console]::Out.Write((Get-Clipboard -Raw))"}},
	}
}

// copyToClipboard puts text on the clipboard.
func copyToClipboard(ctx context.Context, text string) error {
	return tryClipboards(ctx, func(p clipboardProgram) []string { return p.copy }, func(_ context.Context, cmd *exec.Cmd) error {
		// A clipboardProgram that stays behind to own the selection keeps its pipe open.
		cmd.Stdin, cmd.WaitDelay = strings.NewReader(text), 100*time.Millisecond
		if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
			return err
		}
		return nil
	})
}

// readClipboard returns the clipboard's text.
func readClipboard(ctx context.Context) (string, error) {
	var text []byte
	err := tryClipboards(ctx, func(p clipboardProgram) []string { return p.paste }, func(ctx context.Context, cmd *exec.Cmd) error {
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

// tryClipboards runs the installed clipboardPrograms in turn until one works.
func tryClipboards(ctx context.Context, command func(clipboardProgram) []string, run func(context.Context, *exec.Cmd) error) error {
	ctx, cancel := context.WithTimeout(ctx, clipboardLimit)
	defer cancel()
	var missing []string
	var failure error
	for _, p := range clipboardPrograms() {
		words := command(p)
		switch err := run(ctx, exec.CommandContext(ctx, words[0], words[1:]...)); {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return fmt.Errorf("%s did not finish within %v", words[0], clipboardLimit)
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
