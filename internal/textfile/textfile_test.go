package textfile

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
		"plain":           "a\né",
		"BOM and CRLF":    "\ufeffa\r\né",
		"CRLF twice":      "a\r\r\né",
		"CR":              "a\ré",
		"UTF-16LE":        "\xff\xfea\x00\r\x00\n\x00\xe9\x00",
		"UTF-16BE":        "\xfe\xff\x00a\x00\n\x00\xe9",
		"UTF-16 unmarked": "a\x00\n\x00\xe9\x00",
	} {
		if got, err := Decode([]byte(data)); got != "a\né" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAnotherEncodingIsRefusedWithItsLine(t *testing.T) {
	_, err := Decode([]byte("ok\ncaf\xe9\n"))
	if !errors.Is(err, ErrEncoding) || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func TestReadRefusesWhatCouldHangOrFillMemory(t *testing.T) {
	fifo, large := filepath.Join(t.TempDir(), "fifo"), filepath.Join(t.TempDir(), "large")
	if err := errors.Join(syscall.Mkfifo(fifo, 0o600), os.WriteFile(large, make([]byte, 2048), 0o600)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{fifo: "not a regular file", large: "limit of 1 KiB"} {
		if _, err := Read(path, 1024); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Read(%q) = %v, want %q", path, err, want)
		}
	}
}
