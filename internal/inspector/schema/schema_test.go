package schema

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

func field(schema string) *Field {
	return New([]byte(`{"properties":{"x":` + schema + `},"$defs":{"small":{"type":"integer","maximum":9}}}`)).Property("x")
}

func TestLabels(t *testing.T) {
	for _, c := range [][3]string{
		{`{"type":"string","enum":["open","pending","closed"]}`, "", "open | pending | closed"},
		{`{"type":"integer","minimum":1,"maximum":50,"default":10}`, "", "integer 1–50, default 10"},
		{`{"type":"number","exclusiveMinimum":0,"maximum":9007199254740991}`, "", "number >0"},
		{`{"type":["integer","string"]}`, "12", "integer|string → integer"},
		{`{"type":["integer","string"]}`, "1.5", "integer|string → string"},
		{`{"anyOf":[{"$ref":"#/$defs/small"},{"type":"null"}],"default":null}`, "", "integer|null ≤9, default null"},
		{`{"allOf":[{"$ref":"#/$defs/small"}],"maximum":5}`, "", "integer ≤5"},
		{`{"oneOf":[{"const":"r","title":"Red"},{"const":"g","title":"Green"}],"default":"g"}`, "", "Red | Green, default Green"},
		{`{"enum":["r","g"],"enumNames":["Red","Green"]}`, "", "Red | Green"},
		{`{"anyOf":[{"const":"auto"},{"type":"integer"}]}`, "", "string|integer"},
		{`{"type":"array","items":{"enum":["a","b"]},"minItems":1}`, "", "any of a | b, ≥1 items"},
		{`{"type":"array","items":{"type":"string"}}`, "", "array of string"},
		{`{"type":"array","items":{"anyOf":[{"const":"r","title":"Red"},{"const":"g","title":"Green"}]},"default":["r","g"]}`, "", "any of Red | Green, default Red + Green"},
		{`{"type":"array","minItems":2,"maxItems":2}`, "", "array, 2 items"},
		{`{"enum":["","a"]}`, "", `"" | a`},
		{`true`, "[1]", "any → array"},
	} {
		if got := field(c[0]).Label(c[1]); got != c[2] {
			t.Errorf("%s with %q typed: %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestTextIsReadAsTheFieldsType(t *testing.T) {
	for _, c := range [][3]string{
		{`{"type":"string"}`, `007`, `"007"`},
		{`{"type":"string"}`, `"q"`, `"\"q\""`},
		{`{"type":["string","null"]}`, `null`, `"null"`},
		{`{"type":["integer","null"]}`, `null`, `null`},
		{`{"type":"integer"}`, ` 12345678901234567890 `, `12345678901234567890`},
		{`{"type":"integer"}`, `1.5`, `"1.5" is not an integer`},
		{`{"type":"number"}`, `-.50`, `-0.50`},
		{`{"type":"integer"}`, `+08`, `8`},
		{`{"type":"number"}`, `.`, `"." is not a number`},
		{`{"type":["integer","string"]}`, `007`, `"007"`},
		{`{"type":"number"}`, `NaN`, `"NaN" is not a number`},
		{`{"type":"boolean"}`, `True`, `true`},
		{`{"type":"boolean"}`, `yes`, `"yes" is not true or false`},
		{`{"type":["integer","string"]}`, `"12"`, `"12"`},
		{`{"enum":[1,2]}`, `2`, `2`},
		{`{"oneOf":[{"const":"r","title":"Red"},{"const":"g"}]}`, `Red`, `"r"`},
		{`{"type":"array","items":{"type":"integer"}}`, `1, 2`, `[1,2]`},
		{`{"type":"array","items":{"type":"string"}}`, `["a"`, `"[\"a\"" is not a JSON array`},
		{`{"type":"array","items":{"$ref":"#/properties/x"}}`, `a`, `"a" is not a JSON array`},
		{`{"type":"object"}`, `{ "b":1, "a":2 }`, `{"b":1,"a":2}`},
		{`{}`, `word`, `"word"`},
	} {
		value, err := field(c[0]).Parse(c[1])
		got := string(value)
		if err != nil {
			got = err.Error()
		}
		if got != c[2] {
			t.Errorf("%s reads %s as %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAssignments(t *testing.T) {
	form := New([]byte(`{"properties":{"a.b":{"type":"integer"},"a":{"properties":{"c":{"type":"boolean"}}},"s":{"type":"string"}}}`))
	var arguments rawjson.Object
	for _, assignment := range []string{"a.b=1", "a.c=true", "s=x=y", "n:=null", "z.z=2"} {
		if err := form.Assign(&arguments, assignment); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := string(arguments.Raw()), `{"a.b":1,"a":{"c":true},"s":"x=y","n":null,"z.z":2}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, bad := range []string{"bare", "=1", "n:=nope", "a.c=3"} {
		if form.Assign(&arguments, bad) == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}

func TestAViolationNamesItsArgument(t *testing.T) {
	for _, c := range [][3]string{
		{`{"required":["a"]}`, `{}`, `a: is required`},
		{`{"properties":{"limit":{}},"additionalProperties":false}`, `{"limt":1}`, `limt: is not allowed; did you mean "limit"?`},
		{`{"properties":{"a/b":{"maximum":5}}}`, `{"a/b":6}`, `a/b: 6 is above the maximum of 5`},
		{`{"patternProperties":{"^x-":{"type":"string"}}}`, `{"x-a":"","x-b":1,"y":1}`, `x-b: 1 is not of type "string"`},
		{`{"properties":{"a":{}},"additionalProperties":{"type":"string"}}`, `{"a":1,"b":2}`, `b: 2 is not of type "string"`},
		{`{"if":{"required":["a"]},"then":{"properties":{"b":{"const":1}}}}`, `{"a":0,"b":2}`, `b: 2 is not 1`},
		{`{"if":{"required":["a"]},"else":{"required":["c"]}}`, `{}`, `c: is required`},
		{`{"not":{"required":["a","b"]}}`, `{"a":1,"b":2}`, `{"a":1,"b":2} must not match {"required":["a","b"]}`},
		{`{"properties":{"a":false}}`, `{"a":1}`, `a: is not allowed`},
		{`{"$id":"https://example.com/s","properties":{"a":{"minimum":1}}}`, `{"a":0}`, `a: 0 is below the minimum of 1`},
		{`{"properties":{"l":{"items":{"$ref":"#/$defs/p"}}},"$defs":{"p":{"required":["n"]}}}`, `{"l":[{"n":1},{}]}`, `l[1].n: is required`},
		{`{"properties":{"kids":{"items":{"$ref":"#"}},"n":{"minimum":0}}}`, `{"kids":[{"kids":[{},{"n":-1}]}]}`, `kids[0].kids[1].n: -1 is below the minimum of 0`},
		{`{"$schema":"http://json-schema.org/draft-07/schema","properties":{"t":{"items":[{},{"type":"null"}]}}}`, `{"t":[1,2]}`, `t[1]: 2 is not of type "null"`},
		{`{"properties":{"a":{"pattern":"(?=x)","minLength":2}}}`, `{"a":"x"}`, `a: "x" is shorter than 2 characters`},
		{`{"properties":{"o":{"anyOf":[{"$ref":"#/$defs/p"},{"type":"null"}]}},"$defs":{"p":{"type":"object","required":["n"]}}}`, `{"o":{}}`, `o.n: is required`},
		{`{"properties":{"l":{"oneOf":[{"type":"string"},{"type":"array","items":{"properties":{"n":{"anyOf":[{"type":"integer","maximum":1},{"type":"null"}]}}}}]}}}`,
			`{"l":[{},{"n":2}]}`, `l[1].n: 2 is above the maximum of 1`},
		{`{"properties":{"a":{"anyOf":[{"type":"integer"},{"type":"null"}]}}}`, `{"a":"x"}`, `a: "x" matches none of [{"type":"integer"},{"type":"null"}]`},
		{`{"properties":{"a":{"oneOf":[{"const":"r","title":"Red"},{"const":"g","title":"Green"}]}}}`, `{"a":"b"}`, `a: "b" is not one of ["r","g"]`},
		{`{"anyOf":[{"type":"array","unevaluatedItems":{"$ref":"#"}}]}`, `[1]`, `[0]: 1 matches none of [{"type":"array","unevaluatedItems":{"$ref":"#"}}]`},
		{`{"properties":{"a b%":{"maxProperties":0}}}`, `{"a b%":{"c":1}}`, `a b%: maxProperties: got 1, want 0`},
		{`{"properties":{"a b%":{"maximum":0}}}`, `{"a b%":1}`, `a b%: 1 is above the maximum of 0`},
		{`{"required":null,"properties":{"b":{"const":1},"a":{"const":1}}}`, `{"b":2,"a":2}`, `a: 2 is not 1`},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","format":"email","minLength":2}`, `"x"`, `"x" is shorter than 2 characters`},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, `b: is required with a`},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","dependencies":{"a":["b"]}}`, `{"a":1}`, `b: is required with a`},
		{`{"properties":{"a":{"uniqueItems":true}}}`, `{"a":[1,1]}`, `a: [1,1] has an item twice`},
		{`{"properties":{"a":{"multipleOf":0.01}}}`, `{"a":19.995}`, `a: 19.995 is not a multiple of 0.01`},
		{`{"properties":{"a":{"multipleOf":0.01,"maximum":5}}}`, `{"a":19.99}`, `a: 19.99 is above the maximum of 5`},
	} {
		err := New([]byte(c[0])).Check(t.Context(), []byte(c[1]))
		if violation, ok := errors.AsType[*Violation](err); !ok || violation.Error() != c[2] {
			t.Errorf("%s against %s: %v, want %s", c[1], c[0], err, c[2])
		}
	}
}

func TestEveryPriceIsAMultipleOfACent(t *testing.T) {
	price := New([]byte(`{"anyOf":[{"type":"number","multipleOf":0.01},{"type":"null"}]}`))
	for cents := range 200 {
		if err := price.Check(t.Context(), fmt.Appendf(nil, "%d.%02d", cents/100, cents%100)); err != nil {
			t.Error(err)
		}
	}
}

func TestAMisshapenKeywordIsNamed(t *testing.T) {
	err := New([]byte(`{"properties":{"a":{"required":true}}}`)).Check(t.Context(), []byte(`{}`))
	if want := "not checked against the schema: it is not JSON Schema at /properties/a/required: it cannot be true"; fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

func TestAReferenceToAnotherDocumentIsNotFetched(t *testing.T) {
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, reference := range []string{"https://example.invalid/a", "file://" + file} {
		err := New([]byte(`{"properties":{"a":{"$ref":"`+reference+`"}}}`)).Check(t.Context(), []byte(`{"a":1}`))
		if !errors.Is(err, ErrUnchecked) {
			t.Errorf("%s: got %v", reference, err)
		}
	}
}

func TestWhatAFormCannotHold(t *testing.T) {
	for schema, want := range map[string]string{
		`{"type":"object"}`: "",
		`{"type":"object","properties":{},"additionalProperties":true}`:                  "",
		`{"properties":{"a":{},"b":{}},"oneOf":[{"required":["a"]},{"required":["b"]}]}`: "",
		`{"$ref":"#/$defs/a","$defs":{"a":{"properties":{"b":{}}}}}`:                     "",
		`{"oneOf":[{"properties":{"a":{}}},{"properties":{"b":{}}}]}`:                    "it is a choice between 2 objects (oneOf)",
		`{"type":"object","additionalProperties":{"type":"string"}}`:                     "it does not name its properties",
		`{"type":"array"}`:                      "it describes a JSON array, not an object",
		`{"$ref":"#/gone"}`:                     "the reference #/gone cannot be followed",
		`{"anyOf":[{"$ref":"#"},{"$ref":"#"}]}`: "its references go round in a circle, or are too many",
		`7`:                                     "the schema is not a JSON object",
		strings.Repeat(`{"not":`, 99) + "{}" + strings.Repeat("}", 99): "the schema is nested more than 64 deep",
	} {
		if got := New([]byte(schema)).Obstacle(); got != want {
			t.Errorf("%.80s: %q, want %q", schema, got, want)
		}
	}
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		use            Use
		property, want string
	}{
		{Input, `{"type":"object","additionalProperties":false,"default":{"type":["not","a schema"]}}`, ""},
		{Input, `{"type":["string","null"]}`, "1 /properties/type"},
		{Input, `{"type":"array","items":true}`, "1 /properties/type/items"},
		{Input, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, "0 /properties/type"},
		{Output, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, ""},
		{Output, `true`, "1 /properties/type"},
		{Input, `{"type":"text"}`, "2 /properties/type/type"},
		{Input, `{"required":true}`, "2 /properties/type/required"},
		{Input, `{"properties":{"a":"string","b":{"minimum":"1"}}}`, "2 /properties/type/properties/a, 2 /properties/type/properties/b/minimum"},
	} {
		var got []string
		for _, finding := range New([]byte(`{"type":"object","properties":{"type":` + c.property + `}}`)).Findings(c.use) {
			got = append(got, fmt.Sprint(finding.Severity, " ", finding.Pointer))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s in the %s: %q, want %q", c.property, c.use, got, c.want)
		}
	}
}

func TestAStrayArgumentIsNamed(t *testing.T) {
	arguments := rawjson.Object{{Name: "limt", Value: []byte("1")}}
	for schema, want := range map[string]string{
		`{"properties":{"limit":{}}}`:                             "limt is not among the schema's properties; did you mean \"limit\"?",
		`{"properties":{"limit":{}},"additionalProperties":true}`: "",
		`{"properties":{"limt":{}}}`:                              "",
		`{"type":"object"}`:                                       "",
	} {
		if got := strings.Join(New([]byte(schema)).Strays(arguments), "\n"); got != want {
			t.Errorf("%s: %q, want %q", schema, got, want)
		}
	}
}
