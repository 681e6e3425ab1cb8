package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
)

const (
	envPrefix    = "env."
	secretPrefix = "secret."
	matrixPrefix = "matrix."
	portPrefix   = "port."
)

// reference is a variable's name.
type reference string

// member is the name within the environment or the matrix.
func (r reference) member() string {
	_, name, _ := strings.Cut(string(r), ".")
	return name
}

func (r reference) isSecret() bool { return strings.HasPrefix(string(r), secretPrefix) }

func (r reference) isMatrix() bool { return strings.HasPrefix(string(r), matrixPrefix) }

func (r reference) isPort() bool { return r == "port" || strings.HasPrefix(string(r), portPrefix) }

// template is a string of a file: its references, and the text before, between and after them.
type template struct {
	source     string
	texts      []string
	references []reference
	// dir is the folder of its file.
	dir string
}

func parseTemplate(source string) (template, error) {
	t := template{source: source}
	var current strings.Builder
	for rest := source; ; {
		before, after, found := strings.Cut(rest, scenariofile.ReferenceStart)
		if unescaped, escaped := strings.CutSuffix(before, "$"); found && escaped {
			current.WriteString(unescaped + scenariofile.ReferenceStart)
			rest = after
			continue
		}
		current.WriteString(before)
		t.texts = append(t.texts, current.String())
		if !found {
			return t, nil
		}
		current.Reset()
		var name string
		if name, rest, found = strings.Cut(after, scenariofile.ReferenceEnd); !found {
			return t, errors.New("${{ has no closing }}; for the text itself, write $${{")
		}
		name = strings.TrimSpace(name)
		if err := checkVariable(name); err != nil {
			return t, err
		}
		t.references = append(t.references, reference(name))
	}
}

func checkVariable(name string) error {
	variable := reference(name).member()
	known := []string{"scratch", "dir", "width", "height", "port"}
	for _, prefix := range [...]string{envPrefix, secretPrefix, matrixPrefix, portPrefix} {
		known = append(known, prefix+cmp.Or(variable, name))
	}
	switch {
	case !slices.Contains(known, name):
		return fmt.Errorf("unknown variable %q%s The variables are scratch, dir, width, height, port, port.NAME, env.NAME, "+
			"secret.NAME and matrix.NAME; for the text ${{ itself, write $${{", fault.Brief(name), cmp.Or(fault.DidYouMean(name, known), "."))
	case !reference(name).isMatrix() && !reference(name).isPort() && strings.ContainsFunc(variable, func(r rune) bool { return r != '_' && !isAlphanumeric(r) }):
		return fmt.Errorf("%q is not the name of an environment variable", fault.Brief(variable))
	}
	return nil
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// variables are what references stand for in one run.
type variables struct {
	scratch     string
	size        size
	cell        []choice
	environment []string
	// ports is nil while a test is only checked.
	ports map[reference]string
}

// lookUp leaves dir to the template, since each file has its own.
func (v *variables) lookUp(r reference) (value string, set bool) {
	switch r {
	case "scratch":
		return v.scratch, true
	case "dir":
		return "", true
	case "width":
		return strconv.Itoa(cmp.Or(v.size.width, 80)), true
	case "height":
		return strconv.Itoa(cmp.Or(v.size.height, 24)), true
	}
	if r.isPort() {
		return cmp.Or(v.ports[r], strconv.Itoa(firstPort)), true
	}
	for _, chosen := range v.cell {
		if r.isMatrix() && chosen.axis == r.member() {
			return chosen.value, true
		}
	}
	prefix := r.member() + "="
	for _, entry := range v.environment {
		if rest, found := strings.CutPrefix(entry, prefix); found {
			value, set = rest, true
		}
	}
	return value, set
}

func (v *variables) valuesOf(t template) []string {
	values := make([]string, len(t.references))
	for i, r := range t.references {
		if values[i], _ = v.lookUp(r); r == "dir" {
			values[i] = t.dir
		}
	}
	return values
}

// expand puts values in as they are.
func (v *variables) expand(text *value) string {
	return interleave(text.template.texts, v.valuesOf(text.template))
}

func interleave(texts, values []string) string {
	var joined strings.Builder
	for i, value := range values {
		joined.WriteString(texts[i])
		joined.WriteString(value)
	}
	joined.WriteString(texts[len(values)])
	return joined.String()
}
