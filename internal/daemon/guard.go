package daemon

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
)

// guard stands before every route. Its refusals repeat nothing of the request, which may hold the token anywhere.
type guard struct {
	next  http.Handler
	token func() string
	// name is the host that was asked to be listened on, and exposed says that it is beyond loopback.
	name    string
	exposed bool
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch origin := r.Header.Get("Origin"); {
	case !g.knowsHost(r.Host):
		refuse(w, http.StatusForbidden, "the Host header does not name this server; use the address in control.json")
	case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
		refuse(w, http.StatusForbidden, "requests from another Origin are not allowed")
	case !g.hasToken(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "the token is missing or wrong; send the one in control.json as Authorization: Bearer TOKEN")
	case r.ContentLength > wire.MaxBodyBytes:
		refuseSize(w)
	default:
		r.Body = http.MaxBytesReader(w, r.Body, wire.MaxBodyBytes)
		g.next.ServeHTTP(w, r)
	}
}

// knowsHost stops DNS rebinding, which needs a name of the attacker's. The port is free, since a tunnel changes it.
func (g guard) knowsHost(header string) bool {
	host := (&url.URL{Host: header}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return g.exposed || address.IsLoopback()
	}
	if strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, g.name) {
		return true
	}
	machine, err := os.Hostname()
	return g.exposed && err == nil && strings.EqualFold(host, machine)
}

func (g guard) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Digests have one length, so the comparison takes one time.
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(g.token()))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}
