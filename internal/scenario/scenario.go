// Package scenario reads scenario files and runs them. docs/internals/scenarios.md gives the format.
package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Scenario is a file that has been read. Running it changes nothing in it.
type Scenario struct {
	// Path is as the user gave it.
	Path string
	// dir is the file's folder.
	dir             string
	isolate         bool
	sizes           []size
	setup, teardown []step
	tests           []test
	// included has the identity of each file that it includes.
	included []string
}

type test struct {
	Name   string
	Tags   []string
	at     position
	matrix []axis
	steps  []step
}

// size is a terminal's. The zero size stands for a scenario without sizes.
type size struct{ width, height int }

func (s size) String() string { return strconv.Itoa(s.width) + "x" + strconv.Itoa(s.height) }

type step struct {
	at   place
	name string
	tool *tools.Tool
	// own is nil for a step that calls an MCP tool.
	own       *ownStep
	arguments value
	// want has no members if it was not given.
	want value
	// shown is the step as written, so with references and not what they stand for, and without defaults.
	shown string
}

func (s *step) String() string { return s.shown }

// wants says whether the step's want has any of these fields.
func (s *step) wants(fields ...string) bool {
	return slices.ContainsFunc(fields, func(name string) bool { return s.want.member(name) != nil })
}

func showStep(s *step) string {
	return plain.Clip(scenariofile.Step{Tool: s.tool.Name, Arguments: rawjson.ObjectOf(s.arguments.source())}.String(), maxShownBytes)
}

// source is a file that steps are read from.
type source struct {
	path, dir string
	// includedAt is nil for the scenario's own file.
	includedAt *place
}

// position counts lines and characters from 1.
type position struct{ line, column int }

// place is a position in a file.
type place struct {
	file *source
	position
}

func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.file.path, p.line, p.column) }

// Mistake is something wrong in a file.
type Mistake struct {
	Path         string
	Line, Column int
	Message      string
	// IncludedFrom has the places of the includes that led to the file, the nearest first.
	IncludedFrom []string
}

func (m *Mistake) Error() string { return m.place() + ": " + m.Message + m.includes() }

func (m *Mistake) place() string { return fmt.Sprintf("%s:%d:%d", m.Path, m.Line, m.Column) }

func (m *Mistake) includes() (lines string) {
	for _, at := range m.IncludedFrom {
		lines += "\n    included from " + at
	}
	return lines
}

func (p place) mistake(format string, args ...any) *Mistake {
	m := &Mistake{Path: p.file.path, Line: p.line, Column: p.column, Message: fmt.Sprintf(format, args...)}
	for at := p.file.includedAt; at != nil; at = at.file.includedAt {
		m.IncludedFrom = append(m.IncludedFrom, at.String())
	}
	return m
}

// Case is a test at one size, and in one cell of its matrix.
type Case struct {
	*Scenario
	*test
	size size
	cell []choice
}

// Cases lists each test in each cell of its matrix, at each size.
func (s *Scenario) Cases() (cases []Case) {
	sizes := s.sizes
	if len(sizes) == 0 {
		sizes = []size{{}}
	}
	for i := range s.tests {
		for _, cell := range cellsOf(s.tests[i].matrix) {
			for _, size := range sizes {
				cases = append(cases, Case{s, &s.tests[i], size, cell})
			}
		}
	}
	return cases
}

// Title is the name, with the values of the matrix and the size if there are any.
func (c Case) Title() string {
	var variants []string
	for _, chosen := range c.cell {
		variants = append(variants, chosen.axis+"="+cmp.Or(plain.Line(chosen.value), `""`))
	}
	if c.size != (size{}) {
		variants = append(variants, c.size.String())
	}
	if len(variants) == 0 {
		return c.Name
	}
	return c.Name + " [" + strings.Join(variants, ", ") + "]"
}

// stepsOf lists all that a test takes, in order.
func (s *Scenario) stepsOf(t *test) []*step {
	var steps []*step
	for _, part := range [...][]step{s.setup, t.steps, s.teardown} {
		for i := range part {
			steps = append(steps, &part[i])
		}
	}
	return steps
}

// stepsInCell is stepsOf with the booleans that the matrix gives.
func (c Case) stepsInCell() []*step {
	steps, vars := c.stepsOf(c.test), &variables{cell: c.cell}
	for i := 0; i < len(steps) && len(c.cell) > 0; i++ {
		chosen := *steps[i]
		chosen.arguments, chosen.want = chosen.arguments.inCell(vars), chosen.want.inCell(vars)
		steps[i] = &chosen
	}
	return steps
}
