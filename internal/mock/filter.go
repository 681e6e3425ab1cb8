package mock

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Filter picks requests.
type Filter struct {
	method, contains string
	path             *regexp.Regexp
	parameters       url.Values
}

// NewFilter takes any method, path or body for one that is empty. In the path a * stands for any text, and what follows
// a ? are parameters that a request must have.
func NewFilter(method, path, contains string) Filter {
	path, query, _ := strings.Cut(path, "?")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if path == "" {
		path = "*"
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(path, "\ufffd")), `\*`, ".*")
	parameters, _ := url.ParseQuery(query)
	return Filter{
		method: method, contains: contains, path: regexp.MustCompile("(?s)^" + pattern + "$"), parameters: parameters,
	}
}

// Matches says whether the filter takes a request.
func (f Filter) Matches(request Exchange) bool {
	return f.path.MatchString(request.Path) && f.objection(request) == ""
}

// objection says why the filter does not take a request for its path, or is empty if it does.
func (f Filter) objection(request Exchange) string {
	switch {
	case f.method != "" && !strings.EqualFold(f.method, request.Method):
		return "is for " + strings.ToUpper(f.method)
	case !f.takesQuery(request.Query):
		return "needs the parameters " + f.parameters.Encode()
	case !strings.Contains(request.Body, f.contains):
		return fmt.Sprintf("needs a body that contains %q", f.contains)
	}
	return ""
}

func (f Filter) takesQuery(query string) bool {
	given, _ := url.ParseQuery(query)
	for name, values := range f.parameters {
		if slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(given[name], value) }) {
			return false
		}
	}
	return true
}
