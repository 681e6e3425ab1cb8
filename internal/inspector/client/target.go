// Package client is the inspector's connection to one MCP server. It keeps what the server sent as it was sent.
package client

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
)

// A Transport is a way to reach a server.
type Transport string

// The transports. HTTP is Streamable HTTP; SSE is the older HTTP with server-sent events.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// ParseTransport accepts the spellings that hosts use. "" stays "", which leaves the choice to Target.Checked.
func ParseTransport(name string) (Transport, error) {
	switch lower := strings.ToLower(name); lower {
	case "", "stdio", "http", "sse":
		return Transport(lower), nil
	case "streamable-http", "streamable_http", "streamablehttp":
		return HTTP, nil
	}
	return "", fmt.Errorf("unknown transport %q: use stdio, http or sse", name)
}

// A Target says how to reach a server. Its JSON form is part of the file of saved connections.
type Target struct {
	Name      string    `json:"name,omitempty"`
	Transport Transport `json:"transport"`
	// Command is a command line for /bin/sh.
	Command string `json:"command,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	// Env holds NAME=value entries, which are added to the inspector's own environment.
	Env []string `json:"env,omitempty"`
	URL string   `json:"url,omitempty"`
	// Headers holds "Name: value" entries.
	Headers []string `json:"headers,omitempty"`
	// Protocol is the version to ask for; "" is the newest that the server has.
	Protocol string `json:"protocol,omitempty"`
	// ClientID is an OAuth client that is registered already, or the https URL of a client's metadata document.
	ClientID string `json:"oauth_client_id,omitempty"`
	// RedirectPort is where the browser returns to after a sign-in; 0 is any free port.
	RedirectPort int `json:"oauth_port,omitempty"`
}

func (t Target) hasClientDocument() bool { return strings.HasPrefix(t.ClientID, "https://") }

// Address is the command line or the URL.
func (t Target) Address() string { return cmp.Or(t.Command, t.URL) }

// Checked returns the target with its transport filled in, or says what is wrong with it.
func (t Target) Checked() (Target, error) {
	var err error
	if t.Transport, err = ParseTransport(string(t.Transport)); err != nil {
		return t, err
	}
	if versions := Protocols(); t.Protocol != "" && !slices.Contains(versions, t.Protocol) {
		return t, fmt.Errorf("unknown protocol version %q: use one of %s", t.Protocol, strings.Join(versions, ", "))
	}
	switch hasCommand := strings.TrimSpace(t.Command) != ""; {
	case hasCommand && t.URL != "":
		return t, errors.New("give a command or a URL, not both")
	case hasCommand:
		return t.checkedCommand()
	case t.URL != "":
		return t.checkedURL()
	}
	return t, errors.New("give the server's command or its URL")
}

func (t Target) checkedCommand() (Target, error) {
	if t.Transport = cmp.Or(t.Transport, Stdio); t.Transport != Stdio {
		return t, fmt.Errorf("the %s transport needs a URL, not a command", t.Transport)
	}
	if len(t.Headers) > 0 {
		return t, errors.New("headers need a URL: a command takes environment variables")
	}
	if t.ClientID != "" || t.RedirectPort != 0 {
		return t, errors.New("OAuth needs a URL: a command takes environment variables")
	}
	for _, entry := range t.Env {
		if name, _, ok := strings.Cut(entry, "="); !ok || name == "" {
			return t, errors.New("write an environment variable as NAME=value")
		}
	}
	t.Dir, _ = shell.ExpandHome(t.Dir)
	return t, nil
}

func (t Target) checkedURL() (Target, error) {
	parsed, err := url.Parse(t.URL)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" {
		return t, errors.New("the URL must start with http:// or https:// and name a host")
	}
	switch {
	case t.Transport == Stdio:
		return t, errors.New("the stdio transport needs a command, not a URL")
	case len(t.Env) > 0 || t.Dir != "":
		return t, errors.New("environment variables and a working folder need a command, not a URL")
	case t.RedirectPort < 0 || t.RedirectPort > math.MaxUint16:
		return t, errors.New("the OAuth port must be from 1 to 65535")
	case t.Transport == "" && strings.HasSuffix(strings.TrimSuffix(parsed.Path, "/"), "/sse"):
		t.Transport = SSE
	case t.Transport == "":
		t.Transport = HTTP
	}
	for _, header := range t.Headers {
		name, _, ok := strings.Cut(header, ":")
		if !ok || name == "" || strings.ContainsAny(name, " \t=") || strings.ContainsAny(header, "\r\n\x00") {
			return t, errors.New("write a header on one line, as 'Name: value'")
		}
	}
	return t, nil
}

// Protocols lists the protocol versions that the inspector speaks, newest first.
func Protocols() []string { return mcp.SupportedProtocolVersions() }

// LogLevels lists the protocol's log levels, least severe first.
func LogLevels() []string {
	return []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}
}
