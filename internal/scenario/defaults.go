package scenario

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// readDefaults reads the keys that say how the file's programs are started.
func (r *reader) readDefaults(given map[string]*yaml.Node) error {
	var isolate value
	read := func(into *value, field tools.Field) (err error) {
		if node := given[field.Name]; node != nil {
			*into, err = r.readWhole(node, field, asArguments)
		}
		return err
	}
	err := errors.Join(
		read(&isolate, tools.Field{Name: "isolate", Type: tools.Boolean}),
		read(&r.env, tools.Field{Name: "env", Type: tools.Object}),
		read(&r.launch, tools.Field{Name: "launch", Type: tools.Object, Fields: tools.Full().Tool(calls.LaunchTUITool).Arguments}),
	)
	if r.isolate = isolate.json == "true"; isolate.kind == varying {
		return isolate.place().mistake("isolate is for the whole file, and takes no reference")
	}
	return err
}

// applyDefaults adds to a launch or a command what the file gives them all, and turns a null in env into unset_env.
func (r *reader) applyDefaults(s *step) error {
	if s.tool.Name != calls.LaunchTUITool && s.tool.Name != runStep {
		return nil
	}
	layers, added := []value{s.arguments, {items: []value{r.env}}}, r.env.size()
	if s.tool.Name == calls.LaunchTUITool {
		layers, added = slices.Insert(layers, 1, r.launch), added+r.launch.size()
	}
	if err := r.charge(s.at.position, added, "the env and launch of each step"); err != nil {
		return err
	}
	merged, env, unset := value{kind: object}, value{name: "env", kind: object}, value{name: "unset_env", kind: list}
	// The nearest layer that speaks of a variable decides it.
	decided := map[string]bool{}
	for _, layer := range layers {
		for _, argument := range layer.items {
			if argument.name != env.name && argument.name != unset.name && argument.name != "" && merged.member(argument.name) == nil {
				merged.items = append(merged.items, argument)
			}
		}
		for _, variable := range layer.partsOf(env.name) {
			switch {
			case decided[variable.name]:
			case variable.bareNull:
				variable.template = template{source: variable.name, texts: []string{variable.name}}
				unset.items = append(unset.items, variable)
			default:
				env.items = append(env.items, variable)
			}
			decided[variable.name] = true
		}
		for _, name := range layer.partsOf(unset.name) {
			unset.items, decided[name.template.source] = append(unset.items, name), true
		}
	}
	for _, argument := range [...]value{env, unset} {
		if len(argument.items) > 0 {
			argument.file, argument.at = argument.items[0].file, argument.items[0].at
			merged.items = append(merged.items, argument)
		}
	}
	s.arguments = merged
	return nil
}

// partsOf gives the items of a member, or none if it is not there.
func (v *value) partsOf(name string) []value {
	if member := v.member(name); member != nil {
		return member.items
	}
	return nil
}
