package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// ErrEncoding marks content that is neither UTF-8 nor UTF-16.
var ErrEncoding = errors.New("save the file as UTF-8")

// ReadText returns the decoded text of a regular file of at most limit bytes. Its errors name the path.
func ReadText(path string, limit int64) (string, error) {
	data, err := Read(path, limit)
	if err != nil {
		return "", err
	}
	text, err := decode(data)
	if err != nil {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return text, nil
}

// Read returns the bytes of a regular file of at most limit bytes. Its errors name the path.
func Read(path string, limit int64) ([]byte, error) {
	file, _, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("larger than the limit of %d KiB", limit>>10)}
	}
	return data, err
}

// openRegular refuses what could hang a reader, or never end.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|host.OpenWithoutWaiting, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// Converting a file to CRLF twice leaves CR CR LF.
var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// decode turns UTF-8, or UTF-16 with a byte order mark, into UTF-8 with LF line ends.
func decode(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	text, _, binary := strings.Cut(lineEnds.Replace(string(decoded)), "\x00")
	if err != nil || binary {
		return "", fmt.Errorf("line %d is not UTF-8 text: %w", 1+strings.Count(text, "\n"), ErrEncoding)
	}
	// Converting a file that has a mark, as iconv does, adds a second.
	return strings.TrimLeft(text, "\ufeff"), nil
}
