// This is how a project tests its terminal program with go test. A shell script stands in for that program.
package gotest

import (
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

const program = `printf 'Delete 3 files? [y/n] '; read answer
if [ "$answer" = y ]; then printf '\033[31mDeleted\033[m\n'; else echo Kept; exit 1; fi`

func TestYesDeletes(t *testing.T) {
	t.Parallel()
	term := tuitest.Launch(t, program, tuitest.Size(40, 5), tuitest.Dir(t.TempDir()))
	term.Expect("[y/n]")
	term.Type("y\n")
	term.ExpectExit(0)
	if found := term.Find("Deleted"); len(found) != 1 || found[0].Style.FG != "red" {
		t.Errorf("wanted a red warning, found %+v", found)
	}
}

func TestEnterAloneKeeps(t *testing.T) {
	t.Parallel()
	term := tuitest.Launch(t, program)
	term.Expect("[y/n]")
	term.Press("enter")
	term.Expect("Kept")
	term.ExpectExit(1)
}
