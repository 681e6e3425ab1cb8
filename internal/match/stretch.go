package match

import (
	"strings"
	"unicode"
)

// IsDecoration finds borders, spinners and icons.
func IsDecoration(r rune) bool {
	return r == '|' || r == '•' || r == '·' || r > unicode.MaxASCII && unicode.In(r, unicode.So, unicode.Sm, unicode.Sk, unicode.Co)
}

// Stretches cuts a row's text where a reader would: at decoration and at gaps.
func Stretches(row string) (found []string) {
	for part := range strings.FieldsFuncSeq(row, IsDecoration) {
		for stretch := range strings.SplitSeq(part, "  ") {
			if stretch = strings.TrimSpace(stretch); stretch != "" {
				found = append(found, stretch)
			}
		}
	}
	return found
}
