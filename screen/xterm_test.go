//go:build xterm

package screen

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

// TestAgreesWithXterm gives the same random output to the real xterm, and reads both screens with DECRQCRA. It is
// behind a build tag because checksums differ between releases of xterm: it needs patch 379.
func TestAgreesWithXterm(t *testing.T) {
	const (
		width, height, count = 10, 6, 10_000
		reset                = "^c^[?69l^[?1047h^[H^7^[?1047l^[H^7"
		separator            = "\x1b[0n"
	)
	// xterm reports a negative column for a cursor left of the margin in origin mode.
	look := "^[?69l^[6n^[?6l"
	for cell := range width * height {
		look += fmt.Sprintf("^[1;1;%[1]d;%[2]d;%[1]d;%[2]d*y", cell/width+1, cell%width+1)
	}
	var script []byte
	outputs, random := make([]string, count), rand.New(rand.NewPCG(1, 2))
	for i := range outputs {
		parted := randomEdits(random)
		// xterm inserts a run of text as one, so across the left margin its screen depends on how writes are split.
		// Ours is what it shows for one character at a time.
		if outputs[i] = strings.ReplaceAll(parted, "\x00", ""); !strings.Contains(parted, "^[4h") {
			parted = outputs[i]
		}
		script = append(script, expand(reset+parted+look+"^[5n")...)
	}
	theirs := strings.Split(xtermReplies(t, width, height, script), separator)
	equal(t, "answers from xterm", len(theirs), count+1)
	for i, output := range outputs {
		if e := start(t, Builtin, width, height, output+look); string(e.TakeReplies()) != theirs[i] {
			t.Errorf("xterm shows something other than %q after %q", picture(e.Snapshot().Rows), output)
		}
	}
}

// randomEdits has a NUL between the characters of its text.
func randomEdits(random *rand.Rand) string {
	// Each % stands for a number. CUF comes before EL 1 because whether xterm ends a pending wrap there depends on
	// what it has drawn so far.
	edits := strings.Split("\r,\n,\b,\t,^D,^E,^M,^H,^6,^7,^8,^9,^[%;%H,^[%;%H,^[%A,^[%B,^[%C,^[%D,^[%E,^[%F,^[%G,^[%a,^[%d,^[%e,"+
		"^[%I,^[%Z,^[g,^[3g,^[%@,^[%P,^[%L,^[%M,^[%S,^[%T,^[%X,x^[%b,^[J,^[1J,^[2J,^[K,^[C^[1K,^[2K,^[%;%r,^[?69h^[%;%s,^[?69l,"+
		"^[% @,^[% A,^[%'},^[%'~,^[?6h,^[?6l,^[?7h,^[?7l,^[4h,^[4l,^[20h,^[20l,^[1m,^[4;7m,^[m,^[?47h,^[?47l,^[?1047h,^[?1047l,"+
		"^[?1049h,^[?1049l,^l,^m", ",")
	var output string
	for range 3 + random.IntN(15) {
		if random.IntN(3) == 0 {
			output += strings.Join(strings.Split("abcdefghijkl"[random.IntN(12):], ""), "\x00")
		}
		output += edits[random.IntN(len(edits))]
	}
	for strings.Contains(output, "%") {
		output = strings.Replace(output, "%", strconv.Itoa(random.IntN(12)), 1)
	}
	return output
}

func xtermReplies(t *testing.T, width, height int, script []byte) string {
	dir := t.TempDir()
	equal(t, "writing", os.WriteFile(filepath.Join(dir, "script"), script, 0o600), nil)
	xterm := exec.Command(testenv.Program(t, "xvfb-run"), "-a", testenv.Program(t, "xterm"), "-ti", "vt420",
		"-geometry", fmt.Sprintf("%dx%d", width, height), "-xrm", "*allowWindowOps: true",
		"-e", "sh", "-c", "stty raw -echo min 0 time 20; cat script & cat >replies")
	xterm.Dir, xterm.Env, xterm.Stderr = dir, append(os.Environ(), "LC_ALL=C.UTF-8"), os.Stderr
	equal(t, "running xterm", xterm.Run(), nil)
	replies, err := os.ReadFile(filepath.Join(dir, "replies"))
	equal(t, "reading", err, nil)
	return string(replies)
}
