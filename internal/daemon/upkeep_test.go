package daemon

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestRequestEitherKeepsTheDaemonOrDoesNotRun(t *testing.T) {
	var d door
	served := 0
	d.admit(httptest.NewRecorder(), func() {
		d.shutIf(func() bool { t.Error("the daemon left during a request"); return true })
		served++
	})
	d.shutIf(func() bool { return false })
	d.admit(httptest.NewRecorder(), func() { served++ })
	d.shutIf(func() bool { return true })
	late := httptest.NewRecorder()
	d.admit(late, func() { t.Error("a request ran after the daemon had left") })
	if served != 2 || late.Code != http.StatusServiceUnavailable {
		t.Errorf("%d requests were served, and the late one got %d", served, late.Code)
	}
}
