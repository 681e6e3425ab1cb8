package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// The tab of tasks polls while a key cancels, so such requests overlap. The race detector judges this too.
func TestRequestsThatTheSDKLacksMayOverlap(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			ID     json.RawMessage
			Params struct{ TaskID string }
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || request.ID == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"resultType":"complete","taskId":%q,"status":"cancelled",
			"supportedVersions":["2026-07-28"],"capabilities":{"extensions":{%q:{}}}}}`, request.ID, request.Params.TaskID, tasksExtension)
	}))
	defer server.Close()
	session, err := Connect(t.Context(), Target{URL: server.URL, Transport: HTTP}, Options{Journal: NewJournal(nil)})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var requests sync.WaitGroup
	for i := range 32 {
		requests.Go(func() {
			id := fmt.Sprint("task ", i)
			if task, err := session.CancelTask(t.Context(), id); err != nil || task.ID != id {
				t.Errorf("cancelling %s: %v, %v", id, task, err)
			}
			if err := session.Probe(t.Context()); err != nil {
				t.Errorf("the probe beside %s: %v", id, err)
			}
		})
	}
	requests.Wait()
}
