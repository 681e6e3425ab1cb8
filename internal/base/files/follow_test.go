package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFollowerGivesOnlyWhatIsNew(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app.log")
	write := func(flag int, text string) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600)
		if err == nil {
			_, err = file.WriteString(text)
		}
		return errors.Join(err, file.Close())
	}
	if err := write(0, "old\n"); err != nil {
		t.Fatal(err)
	}
	follower, err := Follow(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name   string
		change func() error
		want   string
	}{
		{"unchanged", func() error { return nil }, ""},
		{"appended to", func() error { return write(os.O_APPEND, "new\n") }, "new\n"},
		{"written afresh, and longer", func() error { return write(os.O_TRUNC, "a second run\n") }, "a second run\n"},
		{"written afresh, and the same", func() error {
			return errors.Join(write(os.O_TRUNC, "a second run\n"),
				os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)))
		}, "a second run\n"},
		{"written afresh, and shorter", func() error { return write(os.O_TRUNC, "a\n") }, "a\n"},
		{"rotated", func() error { return errors.Join(os.Rename(path, path+".1"), write(0, "a\nb\n")) }, "a\nb\n"},
	} {
		if err := c.change(); err != nil {
			t.Fatal(err)
		}
		if got, err := follower.Read(); string(got) != c.want || err != nil {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
	_ = os.Remove(path)
	if _, err := follower.Read(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("removed: got %v", err)
	}
}
