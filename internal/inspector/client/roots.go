package client

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
)

// A Root is a folder that the server is told it may use.
type Root struct {
	Name string `json:"name"`
	URI  string `json:"uri"`
}

// ParseRoot reads "name=path" or "path". The path may be relative, or a file URI already.
func ParseRoot(text string) (Root, error) {
	name, path, named := strings.Cut(text, "=")
	if !named || strings.Contains(name, "/") {
		name, path = "", text
	}
	switch {
	case path == "":
		return Root{}, errors.New("a root needs a path: write name=path, or path")
	case strings.Contains(path, "://"):
		root := Root{Name: name, URI: path}
		return root, root.Check()
	}
	path, err := shell.ExpandHome(path)
	if err != nil {
		return Root{}, err
	}
	path, err = filepath.Abs(path)
	return Root{Name: name, URI: (&url.URL{Scheme: "file", Path: path}).String()}, err
}

// Check says whether the protocol allows the root.
func (r Root) Check() error {
	if _, err := url.Parse(r.URI); err != nil || !strings.HasPrefix(r.URI, "file://") {
		return fmt.Errorf("a root's URI must be a file:// URI, and %q is not", r.URI)
	}
	return nil
}

// String is the form that ParseRoot reads.
func (r Root) String() string {
	if r.Name == "" || strings.ContainsAny(r.Name, "/=") {
		return r.URI
	}
	return r.Name + "=" + r.URI
}

// Roots returns the roots that the server is given.
func (s *Session) Roots() []Root {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.roots)
}

// SetRoots replaces the roots. If the protocol has a notification for that, it goes out in the background.
func (s *Session) SetRoots(roots []Root) {
	s.mu.Lock()
	s.roots = slices.Clone(roots)
	s.mu.Unlock()
	if !s.Server.Stateless() {
		// The SDK notifies only as an effect of this. Its own list, which loses the order, is never served.
		go s.client.AddRoots(&mcp.Root{}) //nolint:staticcheck // Deprecated features still need inspecting.
	}
}
