package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// argumentsOf gives a step's arguments for one run.
func (c Case) argumentsOf(s *step, vars *variables) (rawjson.Object, error) {
	var fields rawjson.Object
	var err error
	for i := range s.arguments.items {
		argument := &s.arguments.items[i]
		encoded := argument.encode(func(text *value) string {
			expanded, problem := s.expand(text.syntax, text.template, vars.valuesOf(text.template))
			if problem != nil {
				err = text.place().mistake("%v", problem)
			}
			return expanded
		})
		fields = append(fields, rawjson.Member{Name: argument.name, Value: encoded})
	}
	switch {
	case s.tool.Name == calls.LaunchTUITool && !fields.Has("dimensions") && c.size != size{}:
		fields = fields.With(rawjson.NewMember("dimensions", c.size.String()))
	case s.tool.Name == calls.AssertSnapshotTool && fields.Has("path"):
		fields = fields.With(rawjson.NewMember("path", c.snapshotPath(fields.Text("path"), s.arguments.member("path").references())))
	}
	return fields, err
}

// snapshotPath gives each cell and size a file of its own, by adding to its name what the path does not refer to.
func (c Case) snapshotPath(path string, references []reference) string {
	extension := filepath.Ext(path)
	path = strings.TrimSuffix(path, extension)
	for _, chosen := range c.cell {
		if !slices.Contains(references, reference(matrixPrefix+chosen.axis)) {
			path += "." + chosen.label
		}
	}
	if c.size != (size{}) && !slices.ContainsFunc(references, isSize) {
		path += "." + c.size.String()
	}
	return path + extension
}

func isSize(r reference) bool { return r == "width" || r == "height" }

// expand escapes values for the language of an argument, so that they stay text.
func (s *step) expand(syntax tools.Syntax, t template, values []string) (string, error) {
	texts := t.texts
	switch {
	case len(values) == 0:
	case syntax == tools.Command:
		return expandCommand(t, values)
	case syntax == tools.Words && input.IsKeyName(interleave(texts, values)):
		return "", fmt.Errorf("the value of %s would be pressed as a key here; type it with keys", t.references[0])
	case syntax == tools.Escaped && !s.arguments.isSet("raw") && !s.arguments.isSet("paste"), syntax == tools.Words && s.arguments.isSet("escapes"):
		texts, values = mapped(texts, closeEscapes), mapped(values, input.EscapeText)
	case syntax == tools.Pattern:
		values = mapped(values, regexp.QuoteMeta)
	}
	return interleave(texts, values), nil
}

// declared is what the table says of one of the step's arguments.
func (s *step) declared(argument string) tools.Field {
	if i := slices.IndexFunc(s.tool.Arguments, func(field tools.Field) bool { return field.Name == argument }); i >= 0 {
		return s.tool.Arguments[i]
	}
	return tools.Field{}
}

// closeEscapes rewrites keys so that a backslash at their end cannot join what follows.
func closeEscapes(keys string) string {
	return strings.Join(mapped(input.DecodeText(keys), input.EscapeText), "\n")
}

func mapped(texts []string, change func(string) string) []string {
	changed := make([]string, len(texts))
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}

// Check finds the mistakes that depend on the environment.
func (c Case) Check(environment []string) error {
	vars := c.variables("/scratch", environment)
	referredBytes := 0
	for _, s := range c.stepsInCell() {
		references := s.references()
		for _, r := range references {
			value, set := vars.lookUp(r)
			if !set {
				return s.at.mistake("the environment variable %s is not set", r.member())
			}
			if referredBytes += len(value); referredBytes > maxRunBytes {
				return s.at.mistake("with the value of %s written out, the test passes the limit of %d MiB", r, maxRunBytes>>20)
			}
		}
		if len(references) == 0 {
			continue
		}
		if err := c.checkStep(s, vars); err != nil {
			if mistake, ok := errors.AsType[*Mistake](err); ok {
				var secrets secret.Set
				c.declareSecrets(&secrets, vars)
				mistake.Message = secrets.Hide(mistake.Message)
			}
			return err
		}
	}
	return nil
}

func (c Case) variables(scratch string, environment []string) *variables {
	return &variables{scratch: scratch, size: c.size, cell: c.cell, environment: environment}
}

func (s *step) references() []reference {
	return append(s.arguments.references(), s.want.references()...)
}

// checkStep lets the tool judge a step's arguments.
func (c Case) checkStep(s *step, vars *variables) error {
	fields, err := c.argumentsOf(s, vars)
	if err != nil {
		return err
	}
	if err := s.check(fields); err != nil {
		at, values := s.blame(fields, err), ""
		if blamed := slices.IndexFunc(s.arguments.items, func(v value) bool { return v.place() == at }); blamed >= 0 {
			if references := s.arguments.items[blamed].references(); len(references) > 0 {
				values = fmt.Sprintf("with the value of %s, ", references[0])
			}
		}
		return at.mistake("%s: %s%v", s.tool.Name, values, err)
	}
	for _, argument := range s.arguments.items {
		if s.declared(argument.name).Syntax != tools.Command {
			continue
		}
		commands := []string{fields.Text(argument.name)}
		if argument.kind == list {
			commands = rawjson.Get[[]string](fields, argument.name)
		}
		for _, command := range commands {
			// That of run_command may be for fish or a REPL.
			if err := checkCommand(command); err != nil && s.tool.Name != calls.RunCommandTool {
				return argument.place().mistake("%v", err)
			}
		}
	}
	return nil
}

func (s *step) check(fields rawjson.Object) error {
	if s.own != nil {
		return s.own.check(fields)
	}
	return s.tool.Check(fields.Raw())
}

// blame finds the argument without which the tool would not have that complaint.
func (s *step) blame(fields rawjson.Object, complaint error) place {
	if wrong, ok := errors.AsType[*tools.ArgumentError](complaint); ok {
		if argument := s.arguments.member(wrong.Argument); argument != nil {
			return argument.place()
		}
		return s.at
	}
	var optional, required place
	for _, argument := range s.arguments.items {
		err := s.check(fields.Without(argument.name))
		switch _, missing := errors.AsType[*tools.ArgumentError](err); {
		case err == nil:
			return argument.place()
		case missing:
			required = cmp.Or(required, argument.place())
		case err.Error() != complaint.Error():
			optional = cmp.Or(optional, argument.place())
		}
	}
	return cmp.Or(optional, required, s.at)
}
