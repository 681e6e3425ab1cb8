package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Every file has this date, which zip can hold in any time zone.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

type file struct {
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// tree maps paths to files.
type tree map[string]file

func (t tree) under(folder string) tree {
	moved := tree{}
	for name, f := range t {
		moved[path.Join(folder, name)] = f
	}
	return moved
}

func (t tree) with(other tree) tree {
	both := maps.Clone(t)
	maps.Copy(both, other)
	return both
}

func (t tree) names() []string { return slices.Sorted(maps.Keys(t)) }

func (t tree) tarball() ([]byte, error) {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	for _, name := range t.names() {
		f := t[name]
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: epoch}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return data.Bytes(), err
}

func (t tree) zip() ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range t.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: epoch}
		header.SetMode(t[name].mode())
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(t[name].data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}

// reader collects its failures.
type reader struct{ err error }

func (r *reader) file(folder, name string) []byte {
	data, err := os.ReadFile(filepath.Join(folder, name))
	r.err = errors.Join(r.err, err)
	return data
}

// tree leaves out what Python and editors leave behind. Modes on disk vary with the umask, so a script is told by its start.
func (r *reader) tree(parent, name string) tree {
	t, folder := tree{}, filepath.Join(parent, name)
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && path.Ext(name) != ".pyc" {
			data := r.file(folder, name)
			t[name] = file{data, bytes.HasPrefix(data, []byte("#!"))}
		}
		return err
	})
	r.err = errors.Join(r.err, err)
	return t
}
