package schema

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// numbered joins count copies of a format, which is given each number and the one after it.
func numbered(count int, format string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i, i+1)
	}
	return strings.Join(parts, ",")
}

// doubling is a schema with definitions that double at each of thirty steps, and a long enum.
func doubling(keywords string) *Schema {
	return New([]byte(`{` + keywords + `,"$defs":{"d30":{"type":"integer"},"enum":{"enum":[` + numbered(20_000, "%[1]d") + `]},` +
		numbered(30, `"d%[1]d":{"anyOf":[{"$ref":"#/$defs/d%[2]d"},{"$ref":"#/$defs/d%[2]d"}]}`) + `}}`))
}

func costlySchemas(fields int) map[string]*Schema {
	properties := func(each string) string { return `"properties":{` + numbered(fields, `"p%[1]d":`+each) + `}` }
	return map[string]*Schema{
		"properties": doubling(properties(`{"$ref":"#/$defs/d0"}`)),
		"items":      doubling(properties(`{"type":"array","items":{"$ref":"#/$defs/d0"}}`)),
		"enums":      doubling(properties(`{"$ref":"#/$defs/enum"}`)),
		"required":   doubling(`"additionalProperties":{"$ref":"#/$defs/d0"},"required":[` + numbered(fields, `"p%[1]d"`) + `]`),
	}
}

func labelAll(s *Schema) {
	for _, field := range s.Properties() {
		field.Label("")
	}
}

func TestMoreFieldsDoNotMultiplyACostlyReference(t *testing.T) {
	few, many := costlySchemas(10), costlySchemas(100)
	for name := range few {
		work := func(s *Schema) float64 { return testing.AllocsPerRun(1, func() { labelAll(s) }) }
		if few, many := work(few[name]), work(many[name]); many > 2*few {
			t.Errorf("%s: %v allocations for 10 fields, and %v for 100", name, few, many)
		}
	}
}

func BenchmarkCostlySchemas(b *testing.B) {
	for name, s := range costlySchemas(100) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				labelAll(New(s.Raw()))
			}
		})
	}
}

func TestASchemaThatCannotBeAppliedIsNotTheValuesFault(t *testing.T) {
	for want, s := range map[string]*Schema{
		"apply over 10000 subschemas": doubling(`"properties":{"a":{"$ref":"#/$defs/d0"}}`),
		"to one value": New([]byte(`{"$ref":"#a0","$defs":{"end":{"$anchor":"a30"},` +
			numbered(30, `"d%[1]d":{"$anchor":"a%[1]d","allOf":[{"$ref":"#a%[2]d"},{"$ref":"#a%[2]d"}]}`) + `}}`)),
		"reference cycle": New([]byte(`{"properties":{"a":{"$ref":"#/properties/a"}}}`)),
	} {
		if err := s.check([]byte(`{"a":"x"}`)); !errors.Is(err, ErrUnchecked) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestASchemaTooLargeForAFormIsStillChecked(t *testing.T) {
	s := New([]byte(`{"required":["a"],"description":"` + strings.Repeat("x", maxFormBytes) + `"}`))
	if got, err := s.Obstacle(), s.check([]byte(`{}`)); got != "it is larger than 512 KiB" || fmt.Sprint(err) != "a: is required" {
		t.Errorf("got %q and %v", got, err)
	}
}
