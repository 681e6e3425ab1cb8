package replay

import (
	"regexp"
	"strings"
	"sync"
)

// issuedToken matches the forms that well-known issuers give their credentials.
var issuedToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:gh[opsur]_|github_pat_|glpat-|xox[abeprs]-|sk-|[rs]k_(?:live|test)_|AIza|hf_|npm_|ntn_)[\w-]{20,}` +
		`|A[KS]IA[A-Z0-9]{16}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)$`)
})

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func isIssued(word string) bool {
	// Words with dashes can start as a token does.
	return len(word) >= 20 && issuedToken().MatchString(word) && (word != strings.ToLower(word) || looksRandom(word))
}

// mixed reports whether text has both letters and digits, as no word of a sentence does.
func mixed(text string) bool {
	return strings.ContainsAny(text, digits) && strings.ContainsAny(text, letters)
}

// looksRandom reports whether a word is more like a key or a UUID than a name, a version or a path.
// A name seldom goes from a digit to a letter, or from a small letter to two capitals.
func looksRandom(word string) bool {
	alphabet, needed := "-_+=.", 2
	if strings.Index(word, "/") > 0 && word != strings.ToLower(word) {
		// Base64, unless it is a relative path.
		alphabet, needed = "+/=", 3
	}
	if len(word) < 16 || strings.Trim(word, letters+digits+alphabet) != "" {
		return false
	}
	isDigit := func(i int) bool { return word[i] >= '0' && word[i] <= '9' }
	isUpper := func(i int) bool { return i < len(word) && word[i] >= 'A' && word[i] <= 'Z' }
	isLower := func(i int) bool { return word[i] >= 'a' && word[i] <= 'z' }
	turns := 0
	for i := 1; i < len(word); i++ {
		if (isDigit(i-1) && (isUpper(i) || isLower(i))) || (isLower(i-1) && isUpper(i) && isUpper(i+1)) {
			turns++
		}
	}
	return turns >= needed
}
