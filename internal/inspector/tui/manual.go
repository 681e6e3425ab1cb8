package tui

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/form"
)

// manualForm is a target typed by hand.
type manualForm struct{ *form.Form }

func newManualForm(connect func(client.Target)) *manualForm {
	var protocols []json.RawMessage
	for _, protocol := range client.Protocols() {
		protocols = append(protocols, rawjson.Encode(protocol))
	}
	fields := schema.New(fmt.Appendf(nil, `{"properties": {
		"command": {"type": "string", "title": "Command", "description": "A command line that starts a stdio server, as for --cmd."},
		"url": {"type": "string", "title": "URL", "description": "In place of a command, the address of a server: http://localhost:3000/mcp"},
		"transport": {"type": "string", "title": "Transport", "enum": ["stdio", "http", "sse"], "description": "Not set, it follows from the command or URL."},
		"headers": {"type": "string", "title": "Headers", "description": "For a URL, each in quotes: 'Authorization: Bearer abc' 'X-Team: red'"},
		"env": {"type": "string", "title": "Environment", "description": "For a command: NAME=value OTHER='two words'"},
		"cwd": {"type": "string", "title": "Folder", "description": "Where the command runs."},
		"protocol": {"type": "string", "title": "Protocol", "enum": %s, "description": "Not set, it is the newest that the server has."},
		"name": {"type": "string", "title": "Save as", "description": "Its name in the Saved tab. Left empty, it is the server's own."},
		"client": {"type": "string", "title": "OAuth client", "description": "The ID of a client that is registered already. Most servers need none."},
		"port": {"type": "integer", "title": "OAuth port", "description": "Where the browser returns to after a sign-in. Left empty, any free port."}
	}}`, rawjson.Array(protocols)))
	m := &manualForm{}
	m.Form = form.New(fields, form.TitlesOnly, form.Button{Name: "Connect", Press: func() {
		if target, err := m.target(); err != nil {
			m.Refuse(err)
		} else {
			connect(target)
		}
	}})
	return m
}

func (m *manualForm) load(t client.Target) {
	values := form.Strings("command", t.Command, "url", t.URL, "transport", string(t.Transport), "headers", shell.Pasteable(shell.Join(t.Headers)),
		"env", shell.Pasteable(shell.Join(t.Env)), "cwd", t.Dir, "protocol", t.Protocol, "name", t.Name, "client", t.ClientID)
	if t.RedirectPort != 0 {
		values.Set("port", rawjson.Encode(t.RedirectPort))
	}
	m.Load(values)
}

func (m *manualForm) target() (client.Target, error) {
	values, err := m.Value()
	if err != nil {
		return client.Target{}, err
	}
	text := func(name string) string { return strings.TrimSpace(values.Text(name)) }
	target := client.Target{
		Name: text("name"), Command: text("command"), URL: text("url"), Dir: text("cwd"),
		Transport: client.Transport(text("transport")), Protocol: text("protocol"),
		ClientID: text("client"), RedirectPort: rawjson.Get[int](values, "port"),
	}
	if target.URL == "" && (strings.HasPrefix(target.Command, "http://") || strings.HasPrefix(target.Command, "https://")) {
		target.Command, target.URL = "", target.Command
	}
	if target.Env, err = shell.Split(text("env")); err != nil {
		return target, &schema.Mismatch{Argument: "env", Err: err}
	}
	// One header needs no quotes.
	if headers := text("headers"); headers != "" && headers[0] != '\'' && headers[0] != '"' {
		target.Headers = []string{headers}
	} else if target.Headers, err = shell.Split(headers); err != nil {
		return target, &schema.Mismatch{Argument: "headers", Err: err}
	}
	return target.Checked()
}
