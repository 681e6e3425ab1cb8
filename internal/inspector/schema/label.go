package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// Label describes the values that the field takes, as in "integer 1–50, default 10".
// If the field has several types, the label says which of them typed is read as.
func (f *Field) Label(typed string) string {
	kinds, limits, usual := f.LabelParts(typed)
	return kinds + limits + usual
}

// LabelParts is Label in three: the types or choices, which may be long, the limits, and the default.
func (f *Field) LabelParts(typed string) (kinds, limits, usual string) {
	var label string
	if typed != "" && !f.closed && len(f.valueTypes()) != 1 {
		if value, err := f.Parse(typed); err == nil {
			label += " → " + f.typeOf(value)
		}
	}
	if format := f.keywords.Text("format"); format != "" {
		label += " " + format
	}
	if bounds := f.bounds("minimum", "maximum"); bounds != "" {
		label += " " + bounds
	}
	if bounds := f.bounds("minItems", "maxItems"); bounds != "" {
		label += ", " + bounds + " items"
	}
	if f.Default != nil {
		usual = ", default " + plain.Clip(f.defaultText(), 60)
	}
	return f.typeLabel(), label, usual
}

func (f *Field) defaultText() string {
	values, _ := rawjson.AsArray(f.Default)
	if len(values) == 0 || len(f.MultiChoices()) == 0 {
		return cmp.Or(f.Text(f.Default), `""`)
	}
	const shown = 3
	var titles []string
	for _, value := range values[:min(len(values), shown)] {
		titles = append(titles, f.Item().Text(value))
	}
	if len(values) > shown {
		titles = append(titles, "…")
	}
	return strings.Join(titles, " + ")
}

func (f *Field) typeLabel() string {
	names, separator := slices.Clone(f.valueTypes()), "|"
	switch multi := f.MultiChoices(); {
	case f.closed && len(f.Choices) > 0:
		names, separator = titlesOf(f.Choices), " | "
	case len(multi) > 0:
		names, separator = titlesOf(multi), " | "
		names[0] = "any of " + names[0]
	case f.Is("array") && len(f.Item().valueTypes()) == 1:
		names[0] = "array of " + f.Item().valueTypes()[0]
	}
	if f.Nullable {
		names = append(names, "null")
	}
	return cmp.Or(strings.Join(names, separator), "any")
}

func titlesOf(choices []Choice) []string {
	titles := make([]string, len(choices))
	for i, choice := range choices {
		titles[i] = cmp.Or(choice.Title, `""`)
	}
	return titles
}

func (f *Field) bounds(least, most string) string {
	number := func(keyword string) string {
		raw := f.keywords.Get(keyword)
		// Some generators give every integer the limits of JavaScript's, which tell the reader nothing.
		if rawjson.TypeOf(raw) != "number" || strings.HasSuffix(string(raw), "9007199254740991") {
			return ""
		}
		return string(raw)
	}
	low, high := number(least), number(most)
	if low != "" && low == high {
		return low
	} else if low != "" && high != "" {
		return low + "–" + high
	}
	limits := [][2]string{{"≥", low}, {"≤", high}}
	if least == "minimum" {
		limits = [][2]string{{"≥", low}, {">", number("exclusiveMinimum")}, {"≤", high}, {"<", number("exclusiveMaximum")}}
	}
	var parts []string
	for _, limit := range limits {
		if limit[1] != "" {
			parts = append(parts, limit[0]+limit[1])
		}
	}
	return strings.Join(parts, " ")
}
