package daemon

import (
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyAnAddressBeyondLoopbackWarns(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	for address, want := range map[string]struct {
		host    string
		exposed bool
	}{"127.0.0.1": {"127.0.0.1", false}, "::1": {"::1", false}, "0.0.0.0": {"127.0.0.1", true}, "192.0.2.1": {"192.0.2.1", true}} {
		var log strings.Builder
		slog.SetDefault(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelError})))
		host, exposed := reach(net.ParseIP(address))
		if warned := strings.Contains(log.String(), "beyond loopback"); host != want.host || exposed != want.exposed || warned != exposed {
			t.Errorf("%s: got %s, exposed %v, and the log %q", address, host, exposed, log.String())
		}
	}
}

func TestHostMustNameTheServer(t *testing.T) {
	local, exposed := guard{name: "127.0.0.1"}, guard{name: "box.example", exposed: true}
	for header, want := range map[string][2]bool{
		"127.0.0.1:80": {true, true}, "[::1]:80": {true, true}, "LOCALHOST": {true, true}, "192.0.2.1:80": {false, true},
		"box.example:80": {false, true}, "other.example": {false, false}, "127.0.0.1.example": {false, false}, "": {false, false},
	} {
		if got := [2]bool{local.knowsHost(header), exposed.knowsHost(header)}; got != want {
			t.Errorf("%q is taken on loopback and beyond it: %v, want %v", header, got, want)
		}
	}
}

func TestNoAnswerMayBeStoredOrSniffed(t *testing.T) {
	request, answer := httptest.NewRequest(http.MethodGet, "http://localhost/", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer t")
	guard{next: http.RedirectHandler("/next", http.StatusFound), token: func() string { return "t" }}.ServeHTTP(answer, request)
	if header := answer.Header(); answer.Code != http.StatusFound || header.Get("Cache-Control") != "no-store" || header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("status %d, with %v", answer.Code, header)
	}
}
