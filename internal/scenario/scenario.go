// Package scenario reads scenario files and runs them. docs/scenarios.md gives the format.
package scenario

import (
	"fmt"
	"strconv"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const (
	launchTool   = "launch_tui"
	snapshotTool = "assert_snapshot"
)

// Scenario is a file that has been read. Running it changes nothing in it.
type Scenario struct {
	// Path is as the user gave it.
	Path, Name string
	// dir is where relative paths start.
	dir   string
	sizes []size
	steps []step
}

// size is a terminal's. The zero size stands for a scenario without sizes.
type size struct{ width, height int }

func (s size) String() string { return strconv.Itoa(s.width) + "x" + strconv.Itoa(s.height) }

type step struct {
	at        position
	tool      *tools.Tool
	arguments value
	// want has no members if it was not given.
	want value
}

// String is the step as written, so with references and not what they stand for.
func (s *step) String() string {
	return scenariofile.Step{Tool: s.tool.Name, Arguments: rawjson.ObjectOf(s.arguments.source())}.String()
}

// position counts lines and characters from 1.
type position struct{ line, column int }

// Mistake is something wrong in a file.
type Mistake struct {
	Path         string
	Line, Column int
	Message      string
}

func (m *Mistake) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", m.Path, m.Line, m.Column, m.Message)
}

func (s *Scenario) mistake(at position, format string, args ...any) error {
	return &Mistake{Path: s.Path, Line: at.line, Column: at.column, Message: fmt.Sprintf(format, args...)}
}

// Case is a scenario at one size.
type Case struct {
	*Scenario
	size size
}

// Cases lists the scenario at each of its sizes.
func (s *Scenario) Cases() []Case {
	if len(s.sizes) == 0 {
		return []Case{{Scenario: s}}
	}
	cases := make([]Case, len(s.sizes))
	for i, size := range s.sizes {
		cases[i] = Case{s, size}
	}
	return cases
}

// Title is the name, with the size if the scenario has sizes.
func (c Case) Title() string {
	if c.size == (size{}) {
		return c.Name
	}
	return c.Name + " [" + c.size.String() + "]"
}
