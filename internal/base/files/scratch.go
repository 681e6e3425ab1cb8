package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// NewScratch makes an empty folder, and returns its path as a program in it would print it.
func NewScratch() (string, error) {
	dir, err := os.MkdirTemp("", "tui-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot make a scratch folder: %w; check TMPDIR", err)
	}
	return dir, nil
}

// RemoveScratch deletes the folder, also if the program made parts of it read-only. It follows no link.
func RemoveScratch(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
