package tuitest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

// exampleT stands in for the *testing.T that a test is given.
type exampleT struct {
	testing.TB
	cleanups []func()
}

func (t *exampleT) Helper()                           {}
func (t *exampleT) Name() string                      { return "Example" }
func (t *exampleT) Skipped() bool                     { return false }
func (t *exampleT) Failed() bool                      { return false }
func (t *exampleT) Cleanup(cleanup func())            { t.cleanups = append(t.cleanups, cleanup) }
func (t *exampleT) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func (t *exampleT) end() {
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
}

func Example() {
	t := new(exampleT) // In a test, use its own t.
	defer t.end()

	term := tuitest.Launch(t, `printf 'Name? '; read name; echo "hello $name"`)
	term.Expect("Name?")
	term.Type("Ada")
	term.Press("enter")
	term.ExpectExit(0)
	fmt.Println(term.Screen())
	// Output:
	// Name? Ada
	// hello Ada
}

func ExampleTerminal_Find() {
	t := new(exampleT) // In a test, use its own t.
	defer t.end()

	term := tuitest.Launch(t, `printf 'Open\n\033[7mSave\033[m\nQuit\n'; read key`)
	term.Expect("Quit")
	for _, item := range term.Find(`\w+`) {
		if item.Style.Reverse {
			fmt.Println(item.Text, "is selected, in row", item.Row)
		}
	}
	// Output: Save is selected, in row 1
}

func ExampleTerminal_Resize() {
	t := new(exampleT) // In a test, use its own t.
	defer t.end()

	term := tuitest.Launch(t, `read key; stty size`, tuitest.Size(100, 30))
	term.Resize(40, 10)
	term.Press("enter")
	fmt.Println(term.ExpectMatch(`^(\d+) (\d+)$`)[1:])
	// Output: [10 40]
}

func ExampleTerminal_Snapshot() {
	t := new(exampleT) // In a test, use its own t.
	defer t.end()

	term := tuitest.Launch(t, `echo "Started at $(date +%H:%M:%S)"; echo Ready`, tuitest.Size(30, 4))
	term.ExpectExit(0)
	term.Snapshot("testdata/started.snap", `\d\d:\d\d:\d\d`)
	// Output:
}
