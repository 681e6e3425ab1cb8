// Package credential tells from its name whether a value is a secret.
package credential

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var wordBoundary = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z0-9])([A-Z])`) })

// Words splits apiKey, api_key and --api-key alike, into capitals.
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToUpper(wordBoundary().ReplaceAllString(name, "$1 $2")), func(r rune) bool {
		return r > unicode.MaxASCII || (!unicode.IsLetter(r) && !unicode.IsDigit(r))
	})
}

// IsArgument reports whether a name in JSON suggests a credential. A bare "key" there rarely is one.
func IsArgument(name string) bool { return endsAsCredential(Words(name)) }

func endsAsCredential(words []string) bool {
	if len(words) == 0 {
		return false
	}
	last, whole := words[len(words)-1], strings.Join(words, "")
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(whole, ending) })
	}
	if endsIn("TOKEN") {
		return !endsIn("PAGETOKEN", "PROGRESSTOKEN", "NEXTTOKEN", "CONTINUATIONTOKEN")
	}
	return slices.Contains([]string{"AUTH", "PAT", "JWT", "PASS", "BEARER"}, last) || endsIn("PASSWORD", "PASSWD",
		"PASSPHRASE", "SECRET", "CREDENTIAL", "CREDENTIALS", "AUTHORIZATION", "COOKIE",
		"APIKEY", "ACCESSKEY", "SECRETKEY", "PRIVATEKEY")
}

// IsSetting is IsArgument for the name of a flag, a variable, a header or a query parameter.
func IsSetting(name string) bool {
	words := Words(name)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if slices.Contains([]string{"KEY", "SIG", "SIGNATURE"}, last) || name == "MYSQL_PWD" {
		return true
	}
	// What follows may say which one it is, as in GITHUB_TOKEN_2, but not what else there is to know of it.
	for len(words) > 1 && !endsAsCredential(words) && isQualifier(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return endsAsCredential(words)
}

func isQualifier(word string) bool {
	const qualifiers = "BASE VALUE B64 BASE64 OLD NEW PROD PRODUCTION STAGING DEV TEST CI ADMIN READ WRITE"
	return strings.Trim(word, "0123456789") == "" || slices.Contains(strings.Fields(qualifiers), word)
}
