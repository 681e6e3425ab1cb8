package tools

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Type is the JSON Schema type of a Field.
type Type string

// The types.
const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	// Array holds objects if the Field has Fields, and otherwise strings.
	Array Type = "array"
	// Object has the Field's Fields if there are any, and otherwise maps any names to strings.
	Object Type = "object"
)

// Syntax is how the text of an argument is read. It is empty for plain text.
type Syntax string

// The syntaxes.
const (
	// Pattern is RE2, unless literal is set beside it, or beside an object that holds it.
	Pattern Syntax = "pattern"
	// Path starts at the caller's folder.
	Path Syntax = "path"
	// Command is a shell's command line.
	Command Syntax = "command"
	// Escaped has backslash escapes, unless the argument raw or paste is set.
	Escaped Syntax = "escaped"
	// KeyName names a key.
	KeyName Syntax = "key_name"
	// Words is text, unless it is a key's capitalised name. The text is Escaped if the argument escapes is set.
	Words Syntax = "words"
	// Ratio is a Number that is not seconds.
	Ratio Syntax = "ratio"
)

// Field is an argument, a result field, or a part of one.
type Field struct {
	Name, Description string
	Type              Type
	// Required applies to arguments. Every result field is always there.
	Required bool
	// Enum lists the values of a string, if they are limited.
	Enum   []string
	Fields []Field
	// AnyJSON says that an Object may be any JSON value, and that an Array may hold any.
	AnyJSON bool
	// Syntax applies to a string, or to those of an array.
	Syntax Syntax
	// Secret says that the argument may hold a password, and is recorded only once that has been taken out.
	Secret bool
	// Nullable says that an omitted argument differs from its zero value, or that a result can be null.
	Nullable bool
	index    []int
	unlisted string
	// least and most bound a number, if they differ.
	least, most float64
}

// seconds is a timeout, delay or interval.
type seconds float64

func (s seconds) duration() time.Duration { return time.Duration(float64(s) * float64(time.Second)) }

// or gives the fallback for an omitted argument.
func (s *seconds) or(fallback time.Duration) time.Duration {
	if s == nil {
		return fallback
	}
	return s.duration()
}

// optional is nil for an omitted argument.
func (s *seconds) optional() *time.Duration {
	if s == nil {
		return nil
	}
	return new(s.duration())
}

// Tools share most of their parts, and reading the same tags for each would be a sixth of the server's start.
var fieldsByType sync.Map

// fieldsOf gives a struct's fields, with those of the structs that it embeds. The result is shared, and must not be changed.
func fieldsOf(structType reflect.Type) []Field {
	if known, ok := fieldsByType.Load(structType); ok {
		return known.([]Field)
	}
	fields := make([]Field, 0, structType.NumField())
	for member := range structType.Fields() {
		if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" {
			fields = append(fields, readTags(name, member))
		} else if member.Anonymous {
			for _, field := range fieldsOf(member.Type) {
				field.index = slices.Concat(member.Index, field.index)
				fields = append(fields, field)
			}
		}
	}
	fieldsByType.Store(structType, fields)
	return fields
}

// readTags reads doc, required, secret, syntax, enum (separated by spaces), range ("1 500") and brief, which leaves out
// the descriptions of parts that another argument describes. unlisted keeps the "doc" or the "parts" out of the input
// schema alone, which a model pays for at every turn.
// A pointer is an argument that can be told from its zero value when omitted, or a result that can be null.
func readTags(name string, member reflect.StructField) Field {
	field := Field{
		Name: name, Description: member.Tag.Get("doc"), Required: member.Tag.Get("required") != "",
		Enum: strings.Fields(member.Tag.Get("enum")), index: member.Index,
		Syntax: Syntax(member.Tag.Get("syntax")), Secret: member.Tag.Get("secret") != "", unlisted: member.Tag.Get("unlisted"),
	}
	field.setType(member.Type)
	if least, most, bounded := strings.Cut(member.Tag.Get("range"), " "); bounded {
		field.least, _ = strconv.ParseFloat(least, 64)
		field.most, _ = strconv.ParseFloat(most, 64)
	}
	if member.Tag.Get("brief") != "" {
		field.Fields = withoutDescriptions(field.Fields)
	}
	return field
}

func withoutDescriptions(fields []Field) []Field {
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].Description, fields[i].Fields = "", withoutDescriptions(fields[i].Fields)
	}
	return fields
}

func (f *Field) setType(goType reflect.Type) {
	if f.Nullable = goType.Kind() == reflect.Pointer; f.Nullable {
		goType = goType.Elem()
	}
	if goType == reflect.TypeFor[json.RawMessage]() {
		f.Type, f.AnyJSON = Object, true
		return
	}
	switch goType.Kind() {
	case reflect.String:
		f.Type = String
	case reflect.Int:
		f.Type = Integer
	case reflect.Float64:
		f.Type, f.most = Number, calls.MaxSeconds
	case reflect.Bool:
		f.Type = Boolean
	case reflect.Slice:
		f.AnyJSON = goType.Elem() == reflect.TypeFor[json.RawMessage]()
		if f.Type = Array; goType.Elem().Kind() == reflect.Struct {
			f.Fields = fieldsOf(goType.Elem())
		}
	case reflect.Map:
		f.Type = Object
	case reflect.Struct:
		f.Type, f.Fields = Object, fieldsOf(goType)
	default:
		panic("tools: no schema for " + goType.String())
	}
}

func names(fields []Field) []string {
	list := make([]string, len(fields))
	for i := range fields {
		list[i] = fields[i].Name
	}
	return list
}
