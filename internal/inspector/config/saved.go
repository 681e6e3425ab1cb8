// Package config keeps saved connections and OAuth tokens, and finds the servers that MCP hosts are configured with.
package config

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

const (
	savedVersion = 1
	maxSaved     = 50
	// Claude Code keeps its history in the same file as its servers.
	maxFileBytes = 64 << 20
)

// Home is the folder of the inspector's own files.
func Home() (string, error) {
	if home := os.Getenv("MCP_TUI_HOME"); home != "" {
		return home, nil
	}
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, version.Name), err
}

// A Connection is a target that was reached.
type Connection struct {
	client.Target
	LastUsed time.Time `json:"last_used"`
}

type savedFile struct {
	Version     int          `json:"version"`
	Connections []Connection `json:"connections"`
}

func savedPath() (string, error) {
	home, err := Home()
	return filepath.Join(home, "connections.json"), err
}

// Saved returns the saved connections, latest first.
func Saved() ([]Connection, error) {
	path, err := savedPath()
	if err != nil {
		return nil, err
	}
	var file savedFile
	switch err := readJSON(path, &file); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errEmpty):
		return nil, nil
	case err != nil:
		return nil, err
	case file.Version != savedVersion:
		return nil, wrongVersion(path, file.Version, savedVersion)
	}
	return file.Connections, nil
}

func wrongVersion(path string, got, want int) error {
	return fmt.Errorf("%s has version %d, and this release reads version %d", path, got, want)
}

// Save puts a target first among the saved connections. A command is saved with the folder that it ran in.
func Save(target client.Target) error {
	if target.Command != "" {
		dir, err := filepath.Abs(target.Dir)
		if err != nil {
			return err
		}
		target.Dir = dir
	}
	return update(target, []Connection{{target, time.Now().UTC().Truncate(time.Second)}})
}

// Forget removes a saved connection.
func Forget(target client.Target) error { return update(target, nil) }

// update removes a target and puts first in front. A file that cannot be read is left as it is.
func update(target client.Target, first []Connection) error {
	path, err := savedPath()
	if err != nil {
		return err
	}
	release, err := lock(context.Background(), path)
	if err != nil {
		return err
	}
	defer release()

	connections, err := Saved()
	if err != nil {
		return err
	}
	connections = slices.DeleteFunc(connections, func(c Connection) bool { return same(c.Target, target) })
	connections = append(append([]Connection{}, first...), connections...)
	return writePrivate(path, savedFile{savedVersion, connections[:min(len(connections), maxSaved)]})
}

// lock keeps two inspectors from losing each other's entries in a file. Where the file system has no locks, they go without.
func lock(ctx context.Context, path string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if release, err = host.Lock(ctx, path+".lock", nil); err != nil {
		return func() {}, context.Cause(ctx)
	}
	return release, nil
}

func writePrivate[T savedFile | tokenFile](path string, file T) error {
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(path, append(data, '\n'), 0o600)
}

func same(a, b client.Target) bool {
	return a.Transport == b.Transport && a.Address() == b.Address() && a.Dir == b.Dir && a.Protocol == b.Protocol && a.ClientID == b.ClientID &&
		slices.Equal(a.Env, b.Env) && slices.Equal(a.Headers, b.Headers)
}
