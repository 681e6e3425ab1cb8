package replay

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

const traceVersion = 1

type trace struct {
	Version  int           `json:"version"`
	Client   string        `json:"client"`
	Target   client.Target `json:"target"`
	Protocol string        `json:"protocol"`
	// Dropped counts the oldest entries, which the journal no longer held.
	Dropped int          `json:"dropped"`
	Entries []traceEntry `json:"entries"`
}

type traceEntry struct {
	Time    time.Time       `json:"time"`
	Source  client.Source   `json:"source"`
	Message json.RawMessage `json:"message,omitempty"`
	Text    string          `json:"text,omitempty"`
}

// anySetting picks every header, variable and query parameter: files get passed on unread, so none is trusted.
func anySetting(string) bool { return true }

// Export writes a session's trace and replay script into dir, under a name that is free, and returns their paths.
func Export(session *client.Session, dir string) (tracePath, scriptPath string, err error) {
	s := newSecrets()
	entries, dropped := session.Journal.Merged(client.Messages, client.Notifications, client.Log)
	// A first pass learns every credential, so that one is also hidden where it appears before it is named.
	s.learning = true
	for _, secret := range session.Secrets() {
		s.learn("oauth token", secret)
	}
	calls := session.History()
	s.script(s.hideInTarget(session.Target, anySetting), "", calls)
	for _, entry := range entries {
		if s.hideInJSON(entry.Message); entry.Message == nil {
			s.hideInLog(entry.Text)
		}
	}
	s.learning, s.used = false, nil
	target := s.hideInTarget(session.Target, anySetting)
	script := s.script(target, session.LogLevel(), calls)

	recorded := trace{traceVersion, version.Name + " " + version.String(), target, session.Server.Protocol, dropped, []traceEntry{}}
	for _, entry := range entries {
		kept := traceEntry{Time: entry.Time, Source: entry.Source, Message: s.hideInJSON(entry.Message)}
		if entry.Message == nil {
			kept.Text = s.hideInLog(entry.Text)
		}
		recorded.Entries = append(recorded.Entries, kept)
	}
	data, err := json.MarshalIndent(recorded, "", "  ")
	if err != nil {
		return "", "", err
	}
	stem := freeStem(filepath.Join(dir, "mcp-session-"+time.Now().Format("20060102-150405")))
	if err := files.Write(stem+".json", []byte(plain.JSON(s.blank(string(data)))+"\n"), 0o600); err != nil {
		return "", "", err
	}
	return stem + ".json", stem + ".sh", files.Write(stem+".sh", []byte(script), 0o700)
}

func freeStem(base string) string {
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	stem := base
	for n := 2; exists(stem+".json") || exists(stem+".sh"); n++ {
		stem = fmt.Sprintf("%s-%d", base, n)
	}
	return stem
}

func (s *secrets) script(target client.Target, logLevel string, calls []client.Call) string {
	var body strings.Builder
	fmt.Fprintf(&body, "status=0\ninspect() {\n\t%s inspect %s \"$@\" || status=$?\n}\n\n", version.Name, s.join(connectionWords(target, logLevel)))
	for _, call := range calls {
		fmt.Fprintf(&body, "inspect %s\n", s.join(s.callWords(call)))
	}
	head := "#!/bin/sh\n# Repeats the calls of an inspector session, each on a connection of its own.\n"
	if len(s.used) > 0 {
		head += "# Credentials were left out. Export these first:\n"
	}
	for _, variable := range s.used {
		head += `: "${` + variable + `:?}"` + "\n"
	}
	return head + "\n" + body.String() + "exit $status\n"
}
