package files

import (
	"bytes"
	"errors"
	"image"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

var allKinds = []Kind{Scenario, JUnitReport, TestReport, AuditReport, Trace, SVG, Cast, PNG, GIF}

func TestAnOutputReplacesOnlyItsOwnKindUnchanged(t *testing.T) {
	for _, kind := range allKinds {
		path := filepath.Join(t.TempDir(), "out")
		write := func(kind Kind, overwrite bool) error {
			_, err := Output{Path: path, Kind: kind, Overwrite: overwrite}.Write([]byte("some content that is long enough\n"))
			return err
		}
		if err := errors.Join(os.WriteFile(path, nil, 0o600), write(kind, false), write(kind, false)); err != nil {
			t.Errorf("%s, on an empty file and again: %v", kind.name, err)
		}
		for _, other := range allKinds {
			if other.name != kind.name && !errors.Is(write(other, false), ErrForeign) {
				t.Errorf("a %s replaced a %s", other.name, kind.name)
			}
		}
		ours, _ := os.ReadFile(path)
		for _, theirs := range [][]byte{[]byte("x"), bytes.Replace(ours, []byte("some"), []byte("more"), 1), append(ours, '\n')} {
			_ = os.WriteFile(path, theirs, 0o600)
			err := write(kind, false)
			if now, _ := os.ReadFile(path); !errors.Is(err, ErrForeign) || !bytes.Equal(now, theirs) {
				t.Errorf("a %s replaced %q: %v", kind.name, theirs, err)
			}
			if err := write(kind, true); err != nil {
				t.Errorf("%s, told to overwrite: %v", kind.name, err)
			}
		}
	}
}

func TestAStampedPictureStillDecodes(t *testing.T) {
	var asPNG, asGIF bytes.Buffer
	picture := image.NewRGBA(image.Rect(0, 0, 3, 2))
	if err := errors.Join(png.Encode(&asPNG, picture), gif.Encode(&asGIF, picture, nil)); err != nil {
		t.Fatal(err)
	}
	stamped := func(kind Kind, content []byte) *bytes.Reader {
		path := filepath.Join(t.TempDir(), "out")
		size, err := Output{Path: path, Kind: kind}.Write(content)
		file, _ := os.ReadFile(path)
		if err != nil || size != len(file) {
			t.Fatalf("wrote %d of %d bytes: %v", size, len(file), err)
		}
		return bytes.NewReader(file)
	}
	if _, err := png.Decode(stamped(PNG, asPNG.Bytes())); err != nil {
		t.Error(err)
	}
	if _, err := gif.DecodeAll(stamped(GIF, asGIF.Bytes())); err != nil {
		t.Error(err)
	}
}
