package form

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// A node is one value being entered: as text, or opened into the nodes of its properties or elements.
type node struct {
	field  *schema.Field
	parent *node
	editor ui.Editor
	// exact is a value that was picked or loaded. It stands for the text until that is edited.
	exact json.RawMessage
	// option is the cursor among the choices of a multi-select.
	option int

	open, list bool
	children   []*node
	// extra holds the members of an open object that no property declares.
	extra rawjson.Object
}

func (n *node) isElement() bool { return n.parent != nil && n.parent.list }

func (n *node) isNull() bool { return rawjson.TypeOf(n.exact) == "null" }

func (n *node) canOpen() bool { return n.field.IsForm() || n.field.IsFormList() }

func (n *node) depth() int {
	if n.parent == nil {
		return -1
	}
	return n.parent.depth() + 1
}

// path is in the form of a violation's.
func (n *node) path() string {
	switch {
	case n.parent == nil:
		return ""
	case n.isElement():
		return fmt.Sprintf("%s[%d]", n.parent.path(), slices.Index(n.parent.children, n))
	}
	return schema.Join(n.parent.path(), n.field.Name)
}

// visible appends the nodes below n that have a row.
func (n *node) visible(rows []*node) []*node {
	for _, child := range n.children {
		rows = child.visible(append(rows, child))
	}
	return rows
}

// load closes the node and gives it a value; nil empties it.
func (n *node) load(value json.RawMessage) {
	n.exact, n.open, n.list, n.children, n.extra = value, false, false, nil, nil
	n.editor.Set(n.field.Text(value))
	if string(value) == `""` {
		n.editor.Set(`""`)
	}
}

// expand opens the node on a value, which may be nil.
func (n *node) expand(value json.RawMessage) {
	n.load(nil)
	n.open = true
	if n.list = n.parent != nil && !n.field.IsForm(); n.list {
		elements, _ := rawjson.AsArray(value)
		for _, element := range elements {
			n.addElement(len(n.children), element)
		}
		return
	}
	n.extra, _ = rawjson.AsObject(value)
	for _, property := range n.field.Properties() {
		child := &node{field: property, parent: n}
		child.load(n.extra.Get(property.Name))
		n.children, n.extra = append(n.children, child), n.extra.Without(property.Name)
	}
}

func (n *node) addElement(at int, value json.RawMessage) *node {
	element := &node{field: n.field.Item(), parent: n}
	if kind := rawjson.TypeOf(value); kind == "" || kind == "object" {
		element.expand(value)
	} else {
		element.load(value)
	}
	n.children = slices.Insert(n.children, at, element)
	return element
}

// toggle opens or closes the node. Its value is kept either way.
func (n *node) toggle() error {
	value, err := n.value()
	switch kind := rawjson.TypeOf(value); {
	case n.open:
		n.load(value)
	case err != nil:
		return err
	case kind == "" || kind == "null" || (kind == "object" && n.field.IsForm()) || (kind == "array" && !n.field.IsForm()):
		n.expand(value)
	default:
		return fmt.Errorf("%s: a %s cannot be opened; clear the field first", n.path(), kind)
	}
	return nil
}

// value is nil for a node that is left out. With a *schema.Mismatch it is what would be sent anyway.
func (n *node) value() (json.RawMessage, error) {
	switch text := n.editor.Text(); {
	case n.open:
		return n.composed()
	case n.exact != nil:
		return n.exact, nil
	case text == "":
		return nil, nil
	case text == `""`:
		return json.RawMessage(text), nil
	default:
		value, err := n.field.Parse(text)
		if err != nil {
			return value, &schema.Mismatch{Argument: n.path(), Err: err}
		}
		return value, nil
	}
}

func (n *node) composed() (json.RawMessage, error) {
	var members rawjson.Object
	var elements []json.RawMessage
	var first error
	for _, child := range n.children {
		value, err := child.value()
		if first = cmp.Or(first, err); value != nil {
			members, elements = append(members, rawjson.Member{Name: child.field.Name, Value: value}), append(elements, value)
		}
	}
	switch members = append(members, n.extra...); {
	case len(members) == 0 && n.parent != nil && !n.field.Required && !n.isElement():
		return nil, first
	case n.list:
		return rawjson.Array(elements), first
	}
	return members.Raw(), first
}

// picking reports whether the arrows step through the field's options rather than through its text.
func (n *node) picking() bool {
	return len(n.field.Options()) > 0 && (n.exact != nil || n.editor.Text() == "")
}

func (n *node) isMulti() bool { return len(n.field.MultiChoices()) > 0 }

func (n *node) key(key tea.KeyPressMsg) bool {
	name := key.String()
	switch {
	case name == "ctrl+n" && n.field.Nullable && n.isNull():
		n.load(nil)
	case name == "ctrl+n" && n.field.Nullable:
		n.load(json.RawMessage("null"))
	case n.open:
		return false
	case n.isMulti():
		return n.multiKey(name)
	case n.picking() && (name == "left" || name == "right" || name == "space"):
		n.step(name == "left")
	case (n.picking() || n.isNull()) && (name == "backspace" || name == "delete"):
		n.load(nil)
	case key.Text != "":
		n.insert(key.Text)
	default:
		before := n.editor.Text()
		handled := n.editor.Key(key)
		if n.editor.Text() != before {
			n.exact = nil
		}
		return handled
	}
	return true
}

func (n *node) insert(text string) {
	if n.picking() || n.isNull() {
		n.load(nil)
	}
	n.exact = nil
	n.editor.Insert(text)
}

// step picks the next option. Between the last and the first the field is empty.
func (n *node) step(back bool) {
	options := n.field.Options()
	stops, by := len(options)+1, 1
	if back {
		by = stops - 1
	}
	if next := (schema.IndexOf(options, n.exact) + 1 + by) % stops; next == 0 {
		n.load(nil)
	} else {
		n.load(options[next-1].Value)
	}
}

// picked says which of a multi-select's choices are in its value.
func (n *node) picked() []bool {
	choices := n.field.MultiChoices()
	picked := make([]bool, len(choices))
	values, _ := rawjson.AsArray(n.exact)
	held := map[string]bool{}
	for _, value := range values {
		held[rawjson.Compact(value)] = true
	}
	for i, choice := range choices {
		picked[i] = held[rawjson.Compact(choice.Value)]
	}
	return picked
}

func (n *node) multiKey(name string) bool {
	choices := n.field.MultiChoices()
	switch name {
	case "left":
		n.option = max(0, n.option-1)
	case "right":
		n.option = min(len(choices)-1, n.option+1)
	case "backspace", "delete", "ctrl+u":
		n.load(nil)
	case "space":
		var values []json.RawMessage
		for i, picked := range n.picked() {
			if picked != (i == n.option) {
				values = append(values, choices[i].Value)
			}
		}
		// Left out, a field with a default would mean the default and not none.
		if n.load(rawjson.Array(values)); len(values) == 0 && !n.field.Required && n.field.Default == nil {
			n.load(nil)
		}
	default:
		return false
	}
	return true
}
