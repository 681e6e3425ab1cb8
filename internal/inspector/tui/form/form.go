// Package form is the editable form of a schema, with a row of buttons under it.
package form

import (
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// Labels says what stands before each field.
type Labels int

// The sorts of label.
const (
	NamesAndTypes Labels = iota
	TitlesAndTypes
	TitlesOnly
)

// A Button does something with the form. Enter in a field presses the first.
type Button struct {
	Name  string
	Press func()
}

// A Form holds an object being entered, in fields or as raw JSON.
type Form struct {
	labels   Labels
	buttons  []Button
	root     *node
	rows     []*node
	raw      *ui.Editor // set while the JSON editor is open
	obstacle string
	// focus counts through the rows, or the one editor, and then the buttons.
	focus, top int
	// problem is shown under the buttons until the next key.
	problem error
}

// New returns an empty form, or the JSON editor if a form cannot hold the schema.
func New(s *schema.Schema, labels Labels, buttons ...Button) *Form {
	f := &Form{labels: labels, buttons: buttons, root: &node{field: s.Field}, obstacle: s.Obstacle()}
	if f.obstacle != "" {
		f.raw = &ui.Editor{}
		f.raw.Set("{}")
		f.raw.Key(tea.KeyPressMsg{Code: tea.KeyLeft})
	} else {
		f.Load(nil)
	}
	return f
}

// Load replaces what the form holds.
func (f *Form) Load(values rawjson.Object) {
	if f.raw != nil {
		f.raw.Set(rawjson.Indent(values.Raw()))
		return
	}
	f.root.expand(values.Raw())
	f.rows = f.root.visible(nil)
}

// Value returns what was entered. With a *schema.Mismatch it is what would be sent anyway.
func (f *Form) Value() (rawjson.Object, error) {
	if f.raw != nil && strings.TrimSpace(f.raw.Text()) == "" {
		return nil, nil
	} else if f.raw != nil {
		return rawjson.ParseObject(f.raw.Text())
	}
	value, err := f.root.value()
	object, _ := rawjson.AsObject(value)
	return object, err
}

// Refuse shows an error, and moves to the field that it is about.
func (f *Form) Refuse(err error) {
	f.problem = err
	var path string
	if violation, ok := errors.AsType[*schema.Violation](err); ok {
		path = violation.Path
	} else if mismatch, ok := errors.AsType[*schema.Mismatch](err); ok {
		path = mismatch.Argument
	}
	for i, row := range f.rows {
		if rest, ok := strings.CutPrefix(path, row.path()); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			f.focus = i
		}
	}
}

func (f *Form) fields() int {
	if f.raw != nil {
		return 1
	}
	return len(f.rows)
}

// focused is nil on a button and in the JSON editor.
func (f *Form) focused() *node {
	if f.focus < len(f.rows) {
		return f.rows[f.focus]
	}
	return nil
}

// Typing reports whether letters are text here rather than commands.
func (f *Form) Typing() bool { return f.focus < f.fields() }

// Hint is the description of the field under the cursor.
func (f *Form) Hint() string {
	if n := f.focused(); n != nil {
		return plain.Summary(n.field.Description, 1000)
	}
	return ""
}

// Field gives the name and the text of the field under the cursor, or nothing on a button and in the JSON editor.
func (f *Form) Field() (name, text string) {
	if n := f.focused(); n != nil {
		return n.field.Name, n.editor.Text()
	}
	return "", ""
}

// Fill replaces the text of the field under the cursor.
func (f *Form) Fill(text string) {
	if n := f.focused(); n != nil {
		n.load(rawjson.Encode(text))
	}
}

// Paste inserts text at the cursor.
func (f *Form) Paste(text string) {
	if n := f.focused(); n != nil && !n.open && !n.isMulti() {
		n.insert(text)
	} else if f.raw != nil && f.Typing() {
		f.raw.Insert(text)
	}
}

// Key acts on a key, and reports whether it was the form's.
func (f *Form) Key(key tea.KeyPressMsg) bool {
	f.problem = nil
	name, stops := key.String(), f.fields()+len(f.buttons)
	switch {
	case name == "enter":
		f.buttons[max(0, f.focus-f.fields())].Press()
	case name == "ctrl+r" && f.labels != TitlesOnly:
		f.problem = f.toggleRaw()
	case f.raw != nil && f.Typing() && (name == "up" || name == "down") && f.raw.MoveLine(name == "up"):
	case name == "tab", name == "down" && f.Typing(), name == "right" && !f.Typing():
		f.focus = (f.focus + 1) % stops
	case name == "shift+tab", name == "left" && !f.Typing():
		f.focus = (f.focus + stops - 1) % stops
	case name == "down":
		f.focus = 0
	case name == "up":
		f.focus = (min(f.focus, f.fields()) + f.fields()) % (f.fields() + 1)
	case !f.Typing():
		return false
	case f.raw != nil:
		return f.raw.Key(key)
	default:
		return f.fieldKey(key)
	}
	return true
}

func (f *Form) fieldKey(key tea.KeyPressMsg) bool {
	n := f.focused()
	list, element := n.nearestList()
	switch name := key.String(); {
	case name == "ctrl+e" && n.canOpen():
		if f.problem = n.toggle(); n.open && len(n.children) > 0 {
			n = n.children[0]
		}
	case name == "ctrl+a" && list != nil:
		n = f.addElement(list, element)
	case name == "ctrl+x" && n.nearestElement() != nil:
		element = n.nearestElement()
		n = element.parent
		n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child == element })
	case !n.key(key):
		// A letter must not act as a command because this field happens to take no text.
		return key.Text != ""
	}
	f.rows = f.root.visible(nil)
	f.focus = slices.Index(f.rows, n)
	return true
}

// addElement adds one after another, or at the end, and returns the node to go to.
func (f *Form) addElement(list, after *node) *node {
	if !list.open {
		if f.problem = list.toggle(); f.problem != nil {
			return list
		}
	}
	at := len(list.children)
	if after != nil {
		at = slices.Index(list.children, after) + 1
	}
	return list.addElement(at, nil).children[0]
}

// nearestList returns the list that n is, or else the innermost that it is in and its element there.
func (n *node) nearestList() (list, element *node) {
	if n.field.IsFormList() && !n.field.IsForm() {
		return n, nil
	}
	if element = n.nearestElement(); element != nil {
		return element.parent, element
	}
	return nil, nil
}

func (n *node) nearestElement() *node {
	for n != nil && !n.isElement() {
		n = n.parent
	}
	return n
}

func (f *Form) toggleRaw() error {
	values, err := f.Value()
	switch {
	case f.obstacle != "":
		return errors.New("a form cannot hold this schema: " + f.obstacle)
	case f.raw == nil:
		f.raw, f.rows = &ui.Editor{}, nil
	case err != nil:
		return err
	default:
		f.raw = nil
	}
	f.focus = 0
	f.Load(values)
	return nil
}

// Help names the form's keys that work where the cursor is.
func (f *Form) Help() []ui.Key {
	n := f.focused()
	var keys []ui.Key
	add := func(applies bool, name, action string) {
		if applies {
			keys = append(keys, ui.Key{Name: name, Action: action})
		}
	}
	add(f.Typing(), "Enter", strings.ToLower(f.buttons[0].Name))
	add(!f.Typing(), "Enter", "press")
	add(f.labels != TitlesOnly, "Tab", "next")
	add(f.labels == TitlesOnly, "↑↓", "field")
	add(f.raw != nil && f.Typing(), "Ctrl+J", "new line")
	if n != nil {
		list, _ := n.nearestList()
		add(n.picking() || n.isMulti(), "←→", "choose")
		add(n.isMulti(), "Space", "toggle")
		add(n.canOpen() && !n.open, "Ctrl+E", "open")
		add(n.open, "Ctrl+E", "close")
		add(list != nil, "Ctrl+A", "add")
		add(n.nearestElement() != nil, "Ctrl+X", "remove")
		add(n.field.Nullable, "Ctrl+N", "null")
	}
	add(f.labels != TitlesOnly && f.raw == nil && len(f.rows) > 0, "Ctrl+R", "JSON")
	add(f.raw != nil && f.obstacle == "", "Ctrl+R", "form")
	return keys
}

// Strings builds the values of a form from names and texts, and leaves out the empty ones.
func Strings(namesAndTexts ...string) rawjson.Object {
	var values rawjson.Object
	for pair := range slices.Chunk(namesAndTexts, 2) {
		if pair[1] != "" {
			values.Set(pair[0], rawjson.Encode(pair[1]))
		}
	}
	return values
}
