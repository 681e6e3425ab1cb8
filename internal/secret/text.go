package secret

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
)

// cover marks the bytes of text that spell secrets. It is nil if there are none.
func (s *Set) cover(text string) (covered []bool) {
	for _, v := range s.all() {
		for _, fragment := range v.fragments {
			for from := 0; ; from++ {
				at := strings.Index(text[from:], fragment)
				if at < 0 {
					break
				}
				if covered == nil {
					covered = make([]bool, len(text))
				}
				from += at
				for i := range len(fragment) {
					covered[from+i] = true
				}
			}
		}
	}
	return covered
}

// find gives the ranges of text that spell secrets. It looks past line ends, where a screen may have broken one.
func (s *Set) find(text string) (ranges [][2]int) {
	covered := s.cover(strings.ReplaceAll(text, "\n", ""))
	for i := 0; len(covered) > 0; i++ {
		if text[i] == '\n' {
			continue
		}
		if last := len(ranges) - 1; covered[0] && last >= 0 && ranges[last][1] == i {
			ranges[last][1]++
		} else if covered[0] {
			ranges = append(ranges, [2]int{i, i + 1})
		}
		covered = covered[1:]
	}
	return ranges
}

// Hide puts a mark in the place of each secret.
func (s *Set) Hide(text string) string {
	ranges := s.find(text)
	if ranges == nil {
		return text
	}
	var hidden strings.Builder
	done := 0
	for _, found := range ranges {
		hidden.WriteString(text[done:found[0]] + record.Hidden)
		done = found[1]
	}
	return strings.ToValidUTF8(hidden.String()+text[done:], "")
}

// Mentions says whether a word gives away some of a secret. Unlike Hide, it knows the shortest passwords too.
func (s *Set) Mentions(word string) bool {
	hasPart := func(part string) bool {
		// One or two characters are in many words.
		return strings.TrimFunc(word, unicode.IsPunct) == part || len(part) > 2 && strings.Contains(word, part)
	}
	return s.cover(word) != nil || slices.ContainsFunc(s.all(), func(v value) bool {
		return v.typed && slices.ContainsFunc(strings.Fields(v.text), hasPart)
	})
}

// Refer changes the texts of a JSON value: it puts what reference gives for its variable in the place of each whole
// secret, and hides what is left of any.
func (s *Set) Refer(data json.RawMessage, reference func(variable string) string) json.RawMessage {
	// One secret may hold another.
	longestFirst := slices.Clone(s.all())
	slices.SortStableFunc(longestFirst, func(a, b value) int { return cmp.Compare(len(b.text), len(a.text)) })
	var refer func(text string) string
	refer = func(text string) string {
		for _, v := range longestFirst {
			for _, spelling := range v.spellings {
				if before, after, found := strings.Cut(text, spelling); found {
					return refer(before) + reference(v.variable) + refer(after)
				}
			}
		}
		return s.Hide(text)
	}
	return changeTexts(data, refer)
}

func changeTexts(data json.RawMessage, change func(string) string) json.RawMessage {
	if text, isText := rawjson.AsString(data); isText {
		if changed := change(text); changed != text {
			return rawjson.Encode(changed)
		}
	} else if items, isArray := rawjson.AsArray(data); isArray {
		for i := range items {
			items[i] = changeTexts(items[i], change)
		}
		return rawjson.Array(items)
	} else if fields, isObject := rawjson.AsObject(data); isObject {
		for i := range fields {
			fields[i].Value = changeTexts(fields[i].Value, change)
		}
		return fields.Raw()
	}
	return data
}

// Masks are patterns that make a snapshot the same whatever the declared secrets are, and keep their fragments out of
// it. The matches of one mask do not overlap, so fragments that do go into different masks.
func (s *Set) Masks() (masks []string) {
	for _, v := range s.all() {
		if !v.declared {
			continue
		}
		masks = append(masks, regexp.QuoteMeta(v.text))
		var apart [fragmentBytes][]string
		for start := range v.text {
			end := start + fragmentBytes
			for end < len(v.text) && !utf8.RuneStart(v.text[end]) {
				end++
			}
			if end <= len(v.text) {
				apart[start%fragmentBytes] = append(apart[start%fragmentBytes], regexp.QuoteMeta(v.text[start:end]))
			}
		}
		for _, fragments := range apart {
			if len(fragments) > 0 {
				masks = append(masks, strings.Join(fragments, "|"))
			}
		}
	}
	return masks
}
