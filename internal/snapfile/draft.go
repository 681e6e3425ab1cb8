package snapfile

import (
	"errors"
	"io/fs"
	"os"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
)

// Draft holds back the snapshots that a test would write, until it has passed. Meanwhile the test sees them in place of
// the files. It maps paths to their content, and is not safe for concurrent use.
type Draft map[string][]byte

func (d Draft) read(path string) (string, error) {
	if content, held := d[path]; held {
		return string(content), nil
	}
	return files.ReadText(path, maxFileSize)
}

// write goes to the file itself if there is no draft.
func (d Draft) write(path string, content []byte) error {
	if d == nil {
		return write(path, content)
	}
	d[path] = content
	return nil
}

// Save writes what is held back for a path, and says whether there was anything.
func (d Draft) Save(path string) (written bool, err error) {
	content, held := d[path]
	if !held {
		return false, nil
	}
	delete(d, path)
	return true, write(path, content)
}

// Keep gives what puts a file back as it is now, or removes it if there is none yet.
func Keep(path string) (restore func()) {
	content, err := files.ReadText(path, maxFileSize)
	return func() {
		if err == nil {
			_ = write(path, []byte(content))
		} else if errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(path)
		}
	}
}
