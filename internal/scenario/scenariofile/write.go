// Package scenariofile writes scenario files, from steps or from a session's recording.
// docs/internals/scenarios.md gives the format, and package scenario reads it.
package scenariofile

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

const (
	// Version is the newest format.
	Version = 2
	// MaxBytes bounds a file.
	MaxBytes = 4 << 20
	// ReferenceStart and ReferenceEnd stand around a variable's name. Neither a shell nor a regex has a use for the start.
	ReferenceStart, ReferenceEnd = "${{", "}}"
)

// Reference is how a file names a variable.
func Reference(name string) string { return ReferenceStart + " " + name + " " + ReferenceEnd }

// Literal escapes what would be read as a reference.
func Literal(text string) string { return strings.ReplaceAll(text, ReferenceStart, "$"+ReferenceStart) }

// File is a scenario to write.
type File struct {
	Comment, Name   string
	Isolate         bool
	Steps, Teardown []Step
}

// Step is a tool call. Its strings are written as they are, so users' text must have gone through Literal.
type Step struct {
	Comment, Tool   string
	Arguments, Want rawjson.Object
}

// String is the call as a file has it.
func (s Step) String() string { return s.Tool + ": " + Flow(s.Arguments.Raw()) }

// Bytes is the file's content.
func (f File) Bytes() []byte {
	text := appendComment(nil, "", f.Comment)
	text = fmt.Appendf(text, "version: %d\nname: %s\n", Version, scalar(f.Name))
	if f.Isolate {
		text = append(text, "isolate: true\n"...)
	}
	if text = appendSteps(append(text, "steps:\n"...), f.Steps); len(f.Teardown) > 0 {
		text = appendSteps(append(text, "teardown:\n"...), f.Teardown)
	}
	return text
}

func appendSteps(text []byte, steps []Step) []byte {
	for _, step := range steps {
		text = fmt.Appendf(appendComment(text, "  ", step.Comment), "  - %s\n", step)
		if len(step.Want) > 0 {
			text = fmt.Appendf(text, "    want: %s\n", Flow(step.Want.Raw()))
		}
	}
	return text
}

func appendComment(text []byte, indent, comment string) []byte {
	for line := range strings.Lines(comment) {
		text = fmt.Appendf(text, "%s# %s\n", indent, printable(strings.TrimSuffix(line, "\n")))
	}
	return text
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}

// NameFor is the name of a scenario that has only its path.
func NameFor(path string) string {
	return printable(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

// Flow writes a JSON value as one line of YAML.
func Flow(value json.RawMessage) string {
	var parts []string
	switch value[0] {
	case '{':
		for _, field := range rawjson.ObjectOf(value) {
			parts = append(parts, scalar(field.Name)+": "+Flow(field.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case '[':
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items)
		for _, item := range items {
			parts = append(parts, Flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case '"':
		var text string
		_ = json.Unmarshal(value, &text)
		return scalar(text)
	}
	return string(value)
}

// scalar quotes all that any YAML reader, such as an editor's, could take for something other than text.
func scalar(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _./+-", r)
	}
	keywords := [...]string{"null", "true", "false", "yes", "no", "on", "off"}
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		// Go's escapes for valid UTF-8 are all YAML's too, but a scenario refuses those that look like a regex's.
		return strings.NewReplacer(`\\`, `\\`, `\a`, `\x07`, `\b`, `\x08`, `\f`, `\x0c`, `\v`, `\x0b`).Replace(strconv.Quote(text))
	case strings.IndexFunc(text, unicode.IsLetter) == 0 && !strings.ContainsFunc(text, special) && !strings.HasSuffix(text, " ") &&
		!slices.Contains(keywords[:], strings.ToLower(text)):
		return text
	case strings.Contains(text, "'") && !strings.ContainsAny(text, `"\`):
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Folder is where the relative paths of the file at path start. Links are followed, so that ".." means one thing.
func Folder(path string) string { return realPath(filepath.Dir(path)) }

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// RelativeTo gives a path as a file in folder should name it: relative, unless the two share only the root.
func RelativeTo(folder, path string) string {
	path = filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
	relative, err := filepath.Rel(folder, path)
	if err != nil || strings.HasPrefix(relative+"/", strings.Repeat("../", strings.Count(folder, "/"))) {
		return path
	}
	return relative
}
