package daemon

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mcpserver"
)

const mcpPath = "/mcp"

// Route is an entry of the daemon's routing table.
type Route struct {
	// Pattern is as http.ServeMux takes it.
	Pattern string
	// Stable routes keep working from release to release. The others serve only clients of the daemon's own version.
	Stable bool
	serve  routeHandler
}

type routeHandler func(*daemon, http.ResponseWriter, *http.Request)

// Routes lists all that the daemon answers.
func Routes() []Route {
	serveMCP := func(d *daemon, w http.ResponseWriter, r *http.Request) { d.mcp.ServeHTTP(w, r) }
	return []Route{
		{"POST /graphql", true, launching(func(d *daemon, w http.ResponseWriter, r *http.Request) { d.graphQL.ServeHTTP(w, r) })},
		{"GET /sse/{id}", true, (*daemon).serveSSE},
		{"POST " + mcpPath, true, serveMCP},
		{"GET " + mcpPath, true, serveMCP},
		{"DELETE " + mcpPath, true, serveMCP},
		{"GET " + wire.StatusPath, true, (*daemon).serveStatus},
		{"POST " + wire.StopPath, true, (*daemon).serveStop},
		{"POST " + wire.CallPath, false, launching((*daemon).serveCall)},
		{"GET " + wire.SessionsPath, false, (*daemon).serveSessions},
		{"GET " + wire.ScreenPath, false, (*daemon).serveScreen},
		{"GET " + wire.ChangesPath, false, (*daemon).serveChanges},
		{"GET " + wire.AttachPath, false, launching((*daemon).serveAttach)},
	}
}

func (d *daemon) routes() http.Handler {
	mux := http.NewServeMux()
	for _, route := range Routes() {
		mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) { route.serve(d, w, r) })
	}
	return mux
}

func (d *daemon) serveStatus(w http.ResponseWriter, _ *http.Request) {
	sessions, _ := d.sessions.Sessions()
	answer(w, http.StatusOK, wire.Status{Service: version.Name, PID: os.Getpid(), Version: version.String(), Sessions: len(sessions)})
}

func (d *daemon) serveCall(w http.ResponseWriter, r *http.Request) {
	var call wire.Call
	if !readBody(w, r, &call) {
		return
	}
	if result, err := d.call(r.Context(), call); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	} else {
		answer(w, http.StatusOK, result)
	}
}

func (d *daemon) serveSessions(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, d.sessions.List())
}

func (d *daemon) serveScreen(w http.ResponseWriter, r *http.Request) {
	if text, err := d.sessions.ScreenText(r.FormValue("id")); err != nil {
		refuse(w, http.StatusNotFound, mcpserver.Explain(err))
	} else {
		answer(w, http.StatusOK, text)
	}
}

func (d *daemon) serveChanges(w http.ResponseWriter, r *http.Request) {
	changes := d.sessions.Changes(r.Context(), r.FormValue("id"))
	relay(openEvents(w, r), changes, func(struct{}) event { return event{data: "changed"} })
}

// readBody decodes a JSON body, or refuses the request.
func readBody[T any](w http.ResponseWriter, r *http.Request, into *T) bool {
	err := json.NewDecoder(r.Body).Decode(into)
	if err != nil {
		refuseBody(w, fmt.Errorf("the body is not the JSON object that this route takes: %w", err))
	}
	return err == nil
}

func refuseBody(w http.ResponseWriter, err error) {
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		refuseSize(w)
	} else {
		refuse(w, http.StatusBadRequest, err.Error())
	}
}

func answer[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(rawjson.Encode(body), '\n'))
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, wire.Problem{Message: message})
}

func refuseSize(w http.ResponseWriter) {
	refuse(w, http.StatusRequestEntityTooLarge, "the body is longer than the limit of 16 MiB")
}
