package files

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestSavedFormsReadTheSame(t *testing.T) {
	for name, data := range map[string]string{
		"plain":        "a\né",
		"BOM and CRLF": "\ufeffa\r\né",
		"BOM twice":    "\xff\xfe\xff\xfea\x00\n\x00\xe9\x00",
		"CRLF twice":   "a\r\r\né",
		"CR":           "a\ré",
		"UTF-16LE":     "\xff\xfea\x00\r\x00\n\x00\xe9\x00",
		"UTF-16BE":     "\xfe\xff\x00a\x00\n\x00\xe9",
	} {
		if got, err := decode([]byte(data)); got != "a\né" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAnotherEncodingIsRefusedWithItsLine(t *testing.T) {
	for data, line := range map[string]string{"ok\ncaf\xe9\n": "line 2", "\ufeffok\r\n\r\n\xff": "line 3", "o\x00k\x00\n\x00": "line 1"} {
		if _, err := decode([]byte(data)); !errors.Is(err, ErrEncoding) || !strings.Contains(err.Error(), line) {
			t.Errorf("%q: got %v", data, err)
		}
	}
}

func TestReadRefusesWhatCouldHangOrFillMemory(t *testing.T) {
	fifo, large := filepath.Join(t.TempDir(), "fifo"), filepath.Join(t.TempDir(), "large")
	if err := errors.Join(syscall.Mkfifo(fifo, 0o600), os.WriteFile(large, make([]byte, 2048), 0o600)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{fifo: "not a regular file", large: "limit of 1 KiB"} {
		if _, err := ReadText(path, 1024); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ReadText(%q) = %v, want %q", path, err, want)
		}
	}
}
