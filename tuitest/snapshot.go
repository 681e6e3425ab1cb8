package tuitest

import (
	"flag"
	"fmt"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// ledger is shared by the tests of a package.
var ledger snapfile.Ledger

// Snapshot is ExpectSnapshot for the text of the whole screen, less what the masks match.
func (term *Terminal) Snapshot(path string, masks ...string) {
	term.t.Helper()
	term.useSnapshots()
	do(term, "Snapshot", calls.AssertSnapshot{Path: path, Mask: masks})
}

// SnapshotOptions say what ExpectSnapshot compares. The zero value is the text of the whole screen.
type SnapshotOptions struct {
	// Area is all that is compared, less what is in Hide.
	Area Area
	Hide []Area
	// Masks are regular expressions for text to ignore.
	Masks []string
	// Styles compares colours and attributes too.
	Styles bool
}

// ExpectSnapshot waits until the screen matches a snapshot file. With TUITEST_UPDATE=1 in the environment it waits
// until the screen is still, and writes the file once the test has passed.
func (term *Terminal) ExpectSnapshot(path string, options SnapshotOptions) {
	term.t.Helper()
	call := calls.AssertSnapshot{Path: path, Area: &options.Area.area, Mask: options.Masks, Styles: options.Styles}
	for _, hidden := range options.Hide {
		call.Hide = append(call.Hide, hidden.area)
	}
	term.useSnapshots()
	do(term, "ExpectSnapshot", call)
}

func (term *Terminal) useSnapshots() {
	term.configure()
	term.group.Lock()
	defer term.group.Unlock()
	term.group.usedSnapshots = true
}

func (term *Terminal) concludeSnapshots() {
	term.t.Helper()
	if term.t.Failed() || term.t.Skipped() {
		term.test.Fail()
		return
	}
	written, err := term.test.Pass()
	// The log of a test that passes is shown only with -v.
	fmt.Print(snapfile.Summary{Written: written})
	if err != nil {
		term.t.Errorf("%s", plain.Text(err.Error()))
	}
}

// Main runs a package's tests. If all of them ran and passed, it lists the snapshots that none used. Call it from TestMain:
//
//	func TestMain(m *testing.M) { tuitest.Main(m) }
func Main(m *testing.M) {
	if m.Run() != 0 || testing.Short() {
		return
	}
	for _, name := range []string{"test.run", "test.skip", "test.list"} {
		if flag.Lookup(name).Value.String() != "" {
			return
		}
	}
	summary, _ := ledger.Summarize([]string{"."}, []string{"testdata"})
	fmt.Print(snapfile.Summary{Unused: summary.Unused})
}
