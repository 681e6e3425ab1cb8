// Package clipboard reaches the system clipboard through whichever program the machine has.
package clipboard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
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
	return try(ctx, func(p program) []string { return p.copy }, func(cmd *exec.Cmd) { cmd.Stdin = strings.NewReader(text) })
}

// Paste returns the clipboard's text.
func Paste(ctx context.Context) (string, error) {
	var out bytes.Buffer
	err := try(ctx, func(p program) []string { return p.paste }, func(cmd *exec.Cmd) {
		out.Reset()
		cmd.Stdout = &out
	})
	return out.String(), err
}

// try runs the installed programs in turn until one works.
func try(ctx context.Context, command func(program) []string, prepare func(*exec.Cmd)) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var missing []string
	var failure error
	for _, p := range programs() {
		words := command(p)
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		// A program that stays behind to own the selection keeps its pipes open.
		cmd.WaitDelay = 100 * time.Millisecond
		prepare(cmd)
		switch err := cmd.Run(); {
		case err == nil, errors.Is(err, exec.ErrWaitDelay):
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
