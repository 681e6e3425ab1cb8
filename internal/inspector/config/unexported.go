package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const maxUnexported = 10

// KeepUnexported has a session exported into the folder for those that the person did not export, and removes the oldest there.
func KeepUnexported(export func(dir string) error) error {
	home, err := Home()
	if err != nil {
		return err
	}
	dir := filepath.Join(home, "unexported")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := export(dir); err != nil {
		return err
	}
	// The names tell the local time, which can go back.
	written := func(name string) time.Time {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	traces, _ := fs.Glob(os.DirFS(dir), "mcp-session-*.json")
	slices.SortFunc(traces, func(a, b string) int { return written(b).Compare(written(a)) })
	for _, trace := range traces[min(len(traces), maxUnexported):] {
		_ = os.Remove(filepath.Join(dir, trace))
		_ = os.Remove(filepath.Join(dir, strings.TrimSuffix(trace, ".json")+".sh"))
	}
	return nil
}
