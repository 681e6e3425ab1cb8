package config

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

const tokensVersion = 1

type tokenFile struct {
	Version int `json:"version"`
	// Servers is keyed by the whole URL: two servers on one host do not share a token.
	Servers map[string]client.Grant `json:"servers"`
}

// Tokens is the file of OAuth tokens. It implements client.Grants.
type Tokens struct{}

func tokensPath() (string, error) {
	home, err := Home()
	return filepath.Join(home, "tokens.json"), err
}

func readTokens(path string) (map[string]client.Grant, error) {
	var file tokenFile
	switch err := readJSON(path, &file); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errEmpty):
	case err != nil:
		return nil, err
	case file.Version != tokensVersion:
		return nil, wrongVersion(path, file.Version, tokensVersion)
	case file.Servers != nil:
		return file.Servers, nil
	}
	return map[string]client.Grant{}, nil
}

// Load returns a server's grant. Without a folder for the file there is none.
func (Tokens) Load(server string) (client.Grant, error) {
	path, err := tokensPath()
	if err != nil {
		return client.Grant{}, nil //nolint:nilerr // Most servers need no token; storing one reports it.
	}
	grants, err := readTokens(path)
	return grants[server], err
}

// Change replaces a server's grant, or removes it. A file that cannot be read is left as it is.
func (Tokens) Change(ctx context.Context, server string, change func(client.Grant) client.Grant) error {
	path, err := tokensPath()
	if err != nil {
		return err
	}
	release, err := lock(ctx, path)
	if err != nil {
		return err
	}
	defer release()
	grants, err := readTokens(path)
	if err != nil {
		return err
	}
	if grants[server] = change(grants[server]); grants[server].AccessToken == "" {
		delete(grants, server)
	}
	return writePrivate(path, tokenFile{tokensVersion, grants})
}
