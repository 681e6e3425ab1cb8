package tui

import (
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/config"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/replay"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// maxRecordings bounds the memory that ended sessions hold.
const maxRecordings = 5

// A recording is a session that can be exported, also after its connection.
type recording struct {
	session *client.Session
	// exported is the session's count of calls at its latest export.
	exported atomic.Int64
}

// export returns the names of the files.
func (r *recording) export(dir string) (string, error) {
	calls := r.session.Calls()
	trace, script, err := replay.Export(r.session, dir)
	if err == nil {
		r.exported.Store(calls)
	}
	return trace + " and " + script, err
}

// record keeps a new session for export, beside the earlier ones in which a call was made.
func (a *app) record(session *client.Session) {
	earlier := slices.DeleteFunc(a.recordings, func(r *recording) bool { return r.session.Calls() == 0 })
	a.recordings = append(slices.Delete(earlier, 0, max(0, len(earlier)-maxRecordings+1)), &recording{session: session})
}

// export writes the latest session, and the earlier ones that it has not written yet.
func (a *app) export() {
	if len(a.recordings) == 0 {
		a.cannot("Nothing to export yet: connect to a server first.")
		return
	}
	recordings := slices.Clone(a.recordings)
	earlier := recordings[:len(recordings)-1]
	a.status = ui.Text(ui.Dim, "Exporting…")
	a.beforeExit(func() update {
		var written []string
		for _, r := range slices.Backward(recordings) {
			names, err := r.export(".")
			if err != nil {
				return func() { a.complain("Export failed: " + err.Error()) }
			}
			written = append(written, names)
		}
		return func() {
			a.recordings = slices.DeleteFunc(a.recordings, func(r *recording) bool { return slices.Contains(earlier, r) })
			if a.say("Exported " + written[0]); len(earlier) > 0 {
				a.say("Exported " + written[0] + ", and " + plain.Count(len(earlier), "earlier session") + " beside them")
			}
		}
	})
}

// keepUnexported saves the sessions whose calls would be lost at the exit. A question would not do for a signal or a hangup.
func (a *app) keepUnexported(out io.Writer) {
	for _, r := range a.recordings {
		if r.session.Calls() == r.exported.Load() {
			continue
		}
		var names string
		err := config.KeepUnexported(func(dir string) (err error) {
			names, err = r.export(dir)
			return err
		})
		outcome := "It is kept in " + names
		if err != nil {
			outcome = "It could not be kept: " + err.Error()
		}
		fmt.Fprintln(out, plain.Line("The session with "+plain.Clip(r.session.Server.Name, 100)+" was not exported. "+outcome))
	}
}
