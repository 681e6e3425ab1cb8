package client

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestHeadersNeverFollowAServerElsewhere(t *testing.T) {
	var reached atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", elsewhere.URL)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	for _, transport := range []Transport{HTTP, SSE} {
		_, err := Connect(t.Context(), Target{URL: server.URL, Transport: transport, Headers: []string{"X-Key: k"}}, Options{Journal: NewJournal(nil)})
		if err == nil || !strings.Contains(err.Error(), "origin") || reached.Load() {
			t.Errorf("over %s: %v; the other server was reached: %v", transport, err, reached.Load())
		}
	}
}

func TestAHandshakeThatHangsCanBeCancelled(t *testing.T) {
	for _, transport := range []Transport{HTTP, SSE} {
		ctx, cancel := context.WithCancel(t.Context())
		release := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			cancel()
			<-release
		}))
		_, err := Connect(ctx, Target{URL: server.URL, Transport: transport}, Options{Journal: NewJournal(nil)})
		if err == nil || !strings.Contains(err.Error(), context.Canceled.Error()) {
			t.Errorf("over %s: %v", transport, err)
		}
		close(release)
		server.Close()
	}
}
