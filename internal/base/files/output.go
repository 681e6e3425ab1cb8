package files

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
)

// A file larger than this is not read to see whether it is ours. The largest that we write is a GIF.
const maxOutputBytes = 512 << 20

// ErrForeign marks a file that an Output would not replace.
var ErrForeign = errors.New("was left alone")

// Output is a file that a user asked for by name. It replaces only an empty file, or an earlier output of the same
// kind that nobody has changed since. Those are known by a stamp, which has their kind and checksum.
type Output struct {
	Path string
	Kind Kind
	// Overwrite lets it replace any file.
	Overwrite bool
}

// Kind is a sort of output, with the place where its format has room for a comment.
type Kind struct {
	name    string
	comment func(text string) []byte
	// The comment comes after head bytes if that is set, and otherwise before the last tail bytes.
	head, tail int
}

// The kinds of output.
var (
	Scenario    = Kind{name: "scenario", comment: between("# ", "\n")}
	JUnitReport = Kind{name: "JUnit report", comment: between("<!-- ", " -->\n")}
	TestReport  = Kind{name: "test report", comment: between("<!-- ", " -->\n")}
	AuditReport = Kind{name: "audit report", comment: between("<!-- ", " -->\n")}
	Trace       = Kind{name: "trace", comment: between("<!-- ", " -->\n")}
	SVG         = Kind{name: "SVG picture", comment: between("<!-- ", " -->\n")}
	Cast        = Kind{name: "cast", comment: between(`"generator":"`, `",`), head: len(`{"version":2,`)}
	PNG         = Kind{name: "PNG picture", comment: pngText, tail: len("\x00\x00\x00\x00IEND\xae\x42\x60\x82")}
	GIF         = Kind{name: "GIF", comment: gifComment, tail: len(";")}
)

func between(start, end string) func(string) []byte {
	return func(text string) []byte { return []byte(start + text + end) }
}

func pngText(text string) []byte {
	const chunkType = "tEXt"
	body := []byte(chunkType + "Software\x00" + text)
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body)-len(chunkType))), body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body))
}

func gifComment(text string) []byte {
	const extension, comment = 0x21, 0xfe
	return append(append([]byte{extension, comment, byte(len(text))}, text...), 0)
}

// stamp is as long for any content.
func (k Kind) stamp(content []byte) []byte {
	return k.comment(fmt.Sprintf("mcp-tui-test %s, checksum %08x", k.name, crc32.ChecksumIEEE(content)))
}

// stampAt gives the stamp's place in content of a size.
func (k Kind) stampAt(size int) int {
	if k.head > 0 {
		return min(k.head, size)
	}
	return max(size-k.tail, 0)
}

// Stamped gives content as a file has it.
func (k Kind) Stamped(content []byte) []byte {
	at := k.stampAt(len(content))
	return slices.Concat(content[:at], k.stamp(content), content[at:])
}

func (k Kind) isStamped(file []byte) bool {
	length := len(k.stamp(nil))
	if len(file) < length {
		return false
	}
	at := k.stampAt(len(file) - length)
	return bytes.Equal(file[at:at+length], k.stamp(slices.Concat(file[:at], file[at+length:])))
}

// Check gives the ErrForeign that Write would, so that a caller can refuse before it has done any work.
func (o Output) Check() error {
	info, err := os.Stat(o.Path)
	// Whatever else is wrong with the path, Write says so.
	if o.Overwrite || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // see above
	}
	if info.Size() <= maxOutputBytes {
		file, err := os.ReadFile(o.Path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && o.Kind.isStamped(file) {
			return nil
		}
	}
	return fmt.Errorf("%s %w: it is no %s that mcp-tui-test wrote, or has been changed since", o.Path, ErrForeign, o.Kind.name)
}

// Write stamps content and writes it, and returns the file's size.
func (o Output) Write(content []byte) (size int, err error) {
	if err := o.Check(); err != nil {
		return 0, err
	}
	file := o.Kind.Stamped(content)
	if err := Write(o.Path, file, 0o666); err != nil {
		return 0, err
	}
	return len(file), nil
}
