// Package files reads text files, replaces files safely, and makes scratch folders.
package files

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

var errNotRegular = errors.New("not a regular file")

// Write replaces the file at path, or the one that it links to, with data, so that a reader or a crash finds the old
// content or the new and never a part. The file gets perm, less the umask
// and less what the old file denied to its group and to others. A file that may not be written is left alone, although
// a rename could replace it.
func Write(path string, data []byte, perm fs.FileMode) error {
	return writeBeside(path, data, perm, os.Rename)
}

// CheckWrite gives the error that Write would, and changes nothing.
func CheckWrite(path string) error {
	return writeBeside(path, nil, 0o600, func(temporary, _ string) error { return os.Remove(temporary) })
}

// writeBeside writes a temporary file, which finish must move or remove.
func writeBeside(path string, data []byte, perm fs.FileMode, finish func(temporary, target string) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	denied, err := checkWritable(target)
	if err == nil {
		err = replace(target, data, perm&^denied, finish)
	}
	if err == nil {
		return nil
	}
	// The cause would otherwise name the temporary file.
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// checkWritable also gives the permissions that the file denies to all but its owner.
func checkWritable(path string) (denied fs.FileMode, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, errNotRegular
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return 0, err
	}
	return 0o077 &^ info.Mode(), file.Close()
}

func replace(path string, data []byte, perm fs.FileMode, finish func(temporary, target string) error) error {
	temporary := filepath.Join(filepath.Dir(path), ".tmp-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = finish(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}
