package replay

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var wordBoundary = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z0-9])([A-Z])`) })

// upperWords splits apiKey, api_key and --api-key alike.
func upperWords(name string) []string {
	return strings.FieldsFunc(strings.ToUpper(wordBoundary().ReplaceAllString(name, "$1 $2")), func(r rune) bool {
		return r > unicode.MaxASCII || (!unicode.IsLetter(r) && !unicode.IsDigit(r))
	})
}

// secretArgument reports whether a name in JSON suggests a credential. A bare "key" there rarely is one.
func secretArgument(name string) bool {
	words := upperWords(name)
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
		"PASSPHRASE", "SECRET", "CREDENTIAL", "CREDENTIALS", "AUTHORIZATION", "COOKIE", "APIKEY", "ACCESSKEY", "SECRETKEY", "PRIVATEKEY")
}

// secretSetting is secretArgument for the name of a flag, a variable or a query parameter.
func secretSetting(name string) bool {
	words := upperWords(name)
	return secretArgument(name) || (len(words) > 0 && slices.Contains([]string{"KEY", "SIG", "SIGNATURE"}, words[len(words)-1]))
}

// Masked returns a setting for display: "NAME=value" or "Name: value", without a value that looks secret.
func Masked(setting string) string {
	if end := strings.IndexAny(setting, "=:"); end >= 0 && secretSetting(setting[:end]) {
		return setting[:end+1] + "••••••"
	}
	return setting
}
