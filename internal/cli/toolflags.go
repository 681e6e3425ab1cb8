package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// toolFlags is a tool's arguments as flags. Values go to the tool as text, which it converts and judges.
type toolFlags struct {
	tool  *tools.Tool
	flags *pflag.FlagSet
	all   []*toolFlag
	// before maps the position of a word that is no flag to the flag that stood just before it.
	before map[int]*toolFlag
}

type toolFlag struct {
	set    *toolFlags
	field  tools.Field
	values []string
}

func flagName(argument string) string { return strings.ReplaceAll(argument, "_", "-") }

func addToolFlags(command *cobra.Command, tool *tools.Tool) *toolFlags {
	set := &toolFlags{tool: tool, flags: command.Flags(), before: map[int]*toolFlag{}}
	set.flags.SortFlags = false
	set.flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(flagName(name)) })
	for _, field := range tool.Arguments {
		value, name := &toolFlag{set: set, field: field}, flagName(field.Name)
		set.all = append(set.all, value)
		switch flag := set.flags.VarPF(value, name, "", value.usage()); {
		case field.Type == tools.Boolean:
			flag.NoOptDefVal = "true"
		case len(field.Enum) > 0:
			_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(field.Enum, cobra.ShellCompDirectiveNoFileComp))
		case value.findsSession():
			_ = command.RegisterFlagCompletionFunc(name, completeID)
		}
	}
	return set
}

func (f *toolFlag) findsSession() bool {
	return f.field.Name == "session_id" && f.set.tool.Name != "launch_tui"
}

func (f *toolFlag) usage() string {
	notes := []string{f.field.Description}
	switch {
	case f.findsSession():
		notes = append(notes, "Omit if there is only one. A unique prefix is enough.")
	case len(f.field.Enum) > 0:
		notes = append(notes, "One of "+strings.Join(f.field.Enum, ", ")+".")
	case f.field.Type == tools.Array || f.field.Type == tools.Object:
		notes = append(notes, "Repeat the flag, or give JSON.")
	}
	if len(f.field.Fields) > 0 {
		var names []string
		for _, part := range f.field.Fields {
			names = append(names, part.Name)
		}
		notes = append(notes, "Names: "+strings.Join(names, ", ")+".")
	}
	if f.field.Required {
		notes = append(notes, "Required.")
	}
	return strings.TrimSpace(strings.Join(notes, " "))
}

func (f *toolFlag) String() string { return "" }

func (f *toolFlag) Type() string {
	if f.field.Syntax == tools.Ratio {
		return "ratio"
	}
	if len(f.field.Fields) > 0 {
		return "NAME=VALUE"
	}
	switch f.field.Type {
	case tools.Boolean:
		return "bool"
	case tools.Number:
		return "seconds"
	case tools.Array:
		return "string"
	case tools.Object:
		return "NAME=VALUE"
	}
	return string(f.field.Type)
}

func (f *toolFlag) Set(value string) error {
	f.values, f.set.before[f.set.flags.NArg()] = append(f.values, value), f
	return nil
}

func (f *toolFlag) encode() (json.RawMessage, error) {
	last := f.values[len(f.values)-1]
	var seconds *float64
	switch {
	// As other commands' flags do, this takes .5, which JSON does not.
	case f.field.Type == tools.Number && secondsFlag{&seconds}.Set(last) == nil:
		return rawjson.Encode(seconds), nil
	case f.field.Type == tools.Array && len(f.field.Fields) > 0 && !strings.HasPrefix(strings.TrimSpace(last), "["):
		// Each use of the flag is one object.
		items := make([]json.RawMessage, len(f.values))
		for i := range items {
			var err error
			if items[i], err = f.encodeObject(f.values[i : i+1]); err != nil {
				return nil, err
			}
		}
		return rawjson.Encode(items), nil
	case f.field.Type == tools.Array && len(f.values) > 1:
		return rawjson.Encode(f.values), nil
	case f.field.Type != tools.Object:
		return rawjson.Encode(last), nil
	}
	return f.encodeObject(f.values)
}

func (f *toolFlag) encodeObject(entries []string) (json.RawMessage, error) {
	if len(entries) == 1 && strings.HasPrefix(strings.TrimSpace(entries[0]), "{") {
		return rawjson.Encode(entries[0]), nil
	}
	members := map[string]string{}
	for _, entry := range entries {
		name, value, ok := strings.Cut(entry, "=")
		if !ok {
			return nil, fmt.Errorf("--%s is %q, but must be NAME=VALUE or a JSON object", flagName(f.field.Name), entry)
		}
		members[name] = value
	}
	return rawjson.Encode(members), nil
}

// call gives the call that the flags describe. words are what was not a flag, as false is in --capture false.
func (s *toolFlags) call(words []string) (call wire.Call, err error) {
	for i, word := range words {
		flag := s.before[i]
		if flag == nil || flag.field.Type != tools.Boolean || !strings.EqualFold(word, "true") && !strings.EqualFold(word, "false") {
			return call, fmt.Errorf("%q belongs to no flag", word)
		}
		flag.values = []string{word}
	}
	call.Tool = s.tool.Name
	arguments := map[string]json.RawMessage{}
	for _, flag := range s.all {
		switch {
		case len(flag.values) == 0 && flag.field.Required:
			return call, fmt.Errorf("--%s is required", flagName(flag.field.Name))
		case len(flag.values) == 0:
		case flag.findsSession():
			if call.Session = flag.values[len(flag.values)-1]; call.Session == "" {
				return call, errEmptyID
			}
		default:
			if arguments[flag.field.Name], err = flag.encode(); err != nil {
				return call, err
			}
		}
	}
	call.Arguments = rawjson.Encode(arguments)
	return call, nil
}
