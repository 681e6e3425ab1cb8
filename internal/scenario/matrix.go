package scenario

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
)

const (
	// maxCells bounds the runs of one test: its matrix times its sizes.
	maxCells = 256
	maxAxes  = 256
)

// axis is a name of a matrix, with its values.
type axis struct {
	name    string
	at      position
	choices []choice
}

// choice is one value of an axis.
type choice struct {
	axis, value string
	// label stands for the value in a file's name.
	label string
}

// readMatrix adds a matrix to the axes that a test has from its file.
func (r *reader) readMatrix(node *yaml.Node, inherited []axis) ([]axis, error) {
	if node == nil {
		return inherited, nil
	}
	entries, err := r.entries(node, "matrix", 0)
	if err != nil {
		return nil, err
	}
	axes := slices.Clone(inherited)
	for _, e := range entries {
		if e.name == "" || strings.ContainsFunc(e.name, func(r rune) bool { return r != '_' && r != '-' && !isAlphanumeric(r) }) {
			return nil, r.mistake(e.at, "a name in a matrix has only letters, digits, _ and -, unlike %q", fault.Brief(e.name))
		}
		read, err := r.readAxis(e)
		if err != nil {
			return nil, err
		}
		axes = append(slices.DeleteFunc(axes, func(a axis) bool { return a.name == e.name }), read)
		if len(axes) > maxAxes {
			return nil, r.mistake(e.at, "a matrix has at most %d names", maxAxes)
		}
		if r.countCells(axes) > maxCells {
			return nil, r.mistake(e.at, "with %s, the matrix and sizes would run a test more than %d times; use fewer values", e.name, maxCells)
		}
	}
	return axes, nil
}

func (r *reader) countCells(axes []axis) int {
	count := max(len(r.sizes), 1)
	for _, a := range axes {
		count *= len(a.choices)
	}
	return count
}

func (r *reader) readAxis(e entry) (axis, error) {
	items, err := r.items(e.node)
	if err != nil {
		return axis{}, err
	}
	if len(items) == 0 || len(items) > maxCells {
		return axis{}, r.mistake(positionOf(e.node), "%s must list from 1 to %d values", e.name, maxCells)
	}
	read, uses := axis{name: e.name, at: e.at}, map[string]int{}
	for _, item := range items {
		written, err := r.text(item, "each item of "+e.name, asSetting)
		if err != nil {
			return axis{}, err
		}
		parsed, err := parseTemplate(written)
		if err != nil || len(parsed.references) > 0 {
			return axis{}, r.mistake(positionOf(item), "a value in a matrix takes no reference; for the text ${{ itself, write $${{")
		}
		chosen := choice{axis: e.name, value: parsed.texts[0], label: labelOf(parsed.texts[0])}
		if slices.Contains(read.choices, chosen) {
			return axis{}, r.mistake(positionOf(item), "%q is given twice in %s", fault.Brief(written), e.name)
		}
		read.choices = append(read.choices, chosen)
		uses[strings.ToLower(chosen.label)]++
	}
	for i, chosen := range read.choices {
		// Some file systems ignore case.
		if chosen.label == "" || uses[strings.ToLower(chosen.label)] > 1 {
			read.choices[i].label = strings.TrimPrefix(fmt.Sprintf("%s-%08x", chosen.label, crc32.ChecksumIEEE([]byte(chosen.value))), "-")
		}
	}
	return read, nil
}

// labelOf makes a short part of a file's name from any text.
func labelOf(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return fmt.Sprintf("%.50s", strings.Join(words, "-"))
}

// cellsOf gives every combination, the first axis changing slowest. No axes make one empty cell.
func cellsOf(axes []axis) [][]choice {
	cells := [][]choice{nil}
	for _, a := range axes {
		var longer [][]choice
		for _, cell := range cells {
			for _, chosen := range a.choices {
				longer = append(longer, append(slices.Clip(cell), chosen))
			}
		}
		cells = longer
	}
	return cells
}

// checkAxesAreUsed finds a name whose values would all run the same test, as when theme is not passed to the launch.
func (r *reader) checkAxesAreUsed() {
	used := map[position]bool{}
	for i, t := range r.tests {
		for _, s := range r.stepsOf(&r.tests[i]) {
			references := s.references()
			for _, a := range t.matrix {
				used[a.at] = used[a.at] || slices.Contains(references, reference(matrixPrefix+a.name))
			}
		}
	}
	for _, t := range r.tests {
		for _, a := range t.matrix {
			if !used[a.at] && len(a.choices) > 1 {
				r.note(r.mistake(a.at, "%s would change nothing, since no step refers to %s", a.name, scenariofile.Reference(matrixPrefix+a.name)))
			}
		}
	}
}
