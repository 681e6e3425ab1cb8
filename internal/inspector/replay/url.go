package replay

import (
	"encoding/base64"
	"net/url"
	"strings"
)

// hideInURL hides the user information of text, if that is a URL, and the query values whose names hidden picks.
func (s *secrets) hideInURL(text string, hidden func(name string) bool) string {
	if !isURL(text) {
		return text
	}
	scheme, rest, _ := strings.Cut(text, "://")
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority = rest[:end]
	}
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		if _, password, ok := strings.Cut(rest[:at], ":"); ok {
			s.hideEncoded("password", password)
			// This is how it is sent.
			decoded, _ := url.PathUnescape(rest[:at])
			s.learn("basic", base64.StdEncoding.EncodeToString([]byte(decoded)))
		}
		rest = s.hide("userinfo", rest[:at]) + rest[at:]
	}
	if path, query, ok := strings.Cut(rest, "?"); ok {
		pairs := strings.Split(query, "&")
		for i, pair := range pairs {
			if name, value, ok := strings.Cut(pair, "="); ok && hidden(name) {
				pairs[i] = name + "=" + s.hideEncoded(name, value)
			}
		}
		rest = path + "?" + strings.Join(pairs, "&")
	}
	return scheme + "://" + rest
}

func isURL(text string) bool {
	return strings.Contains(text, "://") && !strings.ContainsAny(text, " \n")
}

// hideInOwnURL is hideInURL for one that the connection was given. Hosted servers put a key anywhere in those.
func (s *secrets) hideInOwnURL(text string, hidden func(name string) bool) string {
	if parsed, err := url.Parse(text); err == nil && isURL(text) {
		for _, part := range strings.Split(parsed.EscapedPath(), "/") {
			if decoded, _ := url.PathUnescape(part); looksRandom(decoded) {
				s.hideEncoded("url key", part)
			}
		}
		for pair := range strings.SplitSeq(parsed.RawQuery, "&") {
			name, value, _ := strings.Cut(pair, "=")
			if decoded, _ := url.QueryUnescape(value); looksRandom(decoded) {
				s.hideEncoded(name, value)
			}
		}
	}
	return s.hideEchoes(s.hideInURL(text, hidden))
}

// hideEncoded is hide for a part of a URL, which a server would repeat decoded.
func (s *secrets) hideEncoded(name, value string) string {
	mark := s.hide(name, value)
	if decoded, err := url.QueryUnescape(value); err == nil {
		s.hide(name, decoded)
	}
	return mark
}
