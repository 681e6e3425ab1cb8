package inspector

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

// A Section is one part of a result.
type Section struct {
	// Heading is empty if the section is the only one and needs none.
	Heading string
	Text    string
}

// IsJSON reports whether the text is a JSON object or array.
func (s Section) IsJSON() bool {
	kind := rawjson.TypeOf([]byte(s.Text))
	return (kind == "object" || kind == "array") && json.Valid([]byte(s.Text))
}

// Sections splits a result into sections.
func Sections(kind client.Kind, raw json.RawMessage) []Section {
	result, _ := rawjson.AsObject(raw)
	switch kind {
	case client.Tool, client.TaskResult:
		return toolResult(result)
	case client.Prompt:
		var sections []Section
		if description := result.Text("description"); description != "" {
			sections = append(sections, Section{"description", description})
		}
		for _, message := range objects(result.Get("messages")) {
			sections = append(sections, Message(message.Text("role"), message.Get("content"))...)
		}
		return sections
	}
	var sections []Section
	for _, contents := range objects(result.Get("contents")) {
		sections = append(sections, resource(contents))
	}
	if len(sections) == 1 {
		sections[0].Heading = ""
	}
	return sections
}

func toolResult(result rawjson.Object) []Section {
	var sections []Section
	blocks := objects(result.Get("content"))
	for i, content := range blocks {
		section := block(content)
		if len(blocks) > 1 {
			section.Heading = fmt.Sprintf("%d/%d %s", i+1, len(blocks), section.Heading)
		}
		sections = append(sections, section)
	}
	structured := result.Get("structuredContent")
	repeated := slices.ContainsFunc(sections, func(s Section) bool { return rawjson.Equal([]byte(s.Text), structured) })
	if structured != nil && !repeated {
		sections = append(sections, Section{"structuredContent", rawjson.Indent(structured)})
	}
	if len(sections) == 1 {
		sections[0].Heading = ""
	}
	return sections
}

// Message gives the content of a prompt's or a sampling request's message, headed by its role.
func Message(role string, content json.RawMessage) []Section {
	var sections []Section
	for _, content := range objects(content) {
		section := block(content)
		if content.Text("type") == "text" {
			section.Heading = role
		} else {
			section.Heading = role + " · " + section.Heading
		}
		sections = append(sections, section)
	}
	return sections
}

// objects reads an array of objects, or a single one.
func objects(raw json.RawMessage) []rawjson.Object {
	elements, ok := rawjson.AsArray(raw)
	if !ok {
		elements = []json.RawMessage{raw}
	}
	var all []rawjson.Object
	for _, element := range elements {
		if object, ok := rawjson.AsObject(element); ok {
			all = append(all, object)
		}
	}
	return all
}

func block(content rawjson.Object) Section {
	switch kind := content.Text("type"); kind {
	case "text":
		return Section{kind, content.Text("text")}
	case "image", "audio":
		return Section{kind, binary(kind, content.Text("mimeType"), content.Text("data"))}
	case "resource_link":
		return Section{"resource link", Join("\n", content.Text("uri"), Join(" · ", content.Text("name"), content.Text("description")))}
	case "resource":
		contents, _ := rawjson.AsObject(content.Get("resource"))
		section := resource(contents)
		return Section{"resource " + section.Heading, section.Text}
	case "tool_use":
		return Section{"tool use " + content.Text("name"), rawjson.Indent(content.Get("input"))}
	default:
		return Section{cmp.Or(kind, "block"), rawjson.Indent(content.Without("type").Raw())}
	}
}

func resource(contents rawjson.Object) Section {
	section := Section{Join(" · ", contents.Text("uri"), contents.Text("mimeType")), contents.Text("text")}
	if contents.Get("blob") != nil {
		section.Text = binary("binary", contents.Text("mimeType"), contents.Text("blob"))
	}
	return section
}

func binary(kind, mimeType, base64 string) string {
	size := len(strings.TrimRight(base64, "=")) * 3 / 4
	text := strconv.Itoa(size) + " bytes"
	if size >= 1<<20 {
		text = fmt.Sprintf("%.1f MiB", float64(size)/(1<<20))
	} else if size >= 1<<10 {
		text = fmt.Sprintf("%.1f KiB", float64(size)/(1<<10))
	}
	return "[" + kind + ": " + Join(", ", mimeType, text) + "]"
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Text puts sections one under another.
func Text(sections []Section) string {
	var parts []string
	for _, section := range sections {
		if section.Heading == "" {
			parts = append(parts, section.Text)
		} else {
			parts = append(parts, "── "+section.Heading+" ──\n"+strings.TrimSuffix(section.Text, "\n"))
		}
	}
	return strings.Join(parts, "\n")
}

// A Value is one field of a result.
type Value struct{ Path, Text string }

const maxValues = 5000

// Values lists the fields of a result: of its structuredContent if it has any, else of its sections.
func Values(kind client.Kind, raw json.RawMessage) []Value {
	var values []Value
	result, _ := rawjson.AsObject(raw)
	if structured := result.Get("structuredContent"); structured != nil && !rawjson.TooDeep(structured) {
		return flatten(nil, "", structured)
	}
	for _, section := range Sections(kind, raw) {
		if text := []byte(section.Text); section.IsJSON() && !rawjson.TooDeep(text) {
			values = flatten(values, section.Heading, text)
		} else {
			values = append(values, Value{cmp.Or(section.Heading, "text"), section.Text})
		}
	}
	return values
}

func flatten(values []Value, path string, raw json.RawMessage) []Value {
	if len(values) >= maxValues {
		return values
	}
	members, _ := rawjson.AsObject(raw)
	elements, _ := rawjson.AsArray(raw)
	if path != "" || len(members)+len(elements) == 0 {
		values = append(values, Value{cmp.Or(path, "value"), rawjson.Display(raw)})
	}
	for _, member := range members {
		values = flatten(values, schema.Join(path, member.Name), member.Value)
	}
	for i, element := range elements[:min(len(elements), maxValues)] {
		values = flatten(values, fmt.Sprintf("%s[%d]", path, i), element)
	}
	return values
}
