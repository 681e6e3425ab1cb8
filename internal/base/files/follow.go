package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

const (
	// Of a file that has grown by more than this between two reads, only the end is read.
	maxFollowedBytes = 4 << 20
	// This much of what was read last shows whether the file is still the same up to there.
	landmarkBytes = 256
)

// Follower reads what is added to a file, as tail -F does. The file may not exist yet, and may be replaced or emptied.
type Follower struct {
	path string
	// seen is the file as it was last read, or nil, and landmark how it ended then.
	seen     fs.FileInfo
	landmark []byte
}

// Follow starts at the file's present end. It fails for what can never be followed, such as a folder or a device.
func Follow(path string) (*Follower, error) {
	f := &Follower{path: path}
	if _, err := f.Read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return f, nil
}

// Read gives what is new. Its errors name the path.
func (f *Follower) Read() ([]byte, error) {
	file, now, err := openRegular(f.path)
	if err != nil {
		f.seen = nil
		return nil, err
	}
	defer file.Close()
	var from int64
	if f.continues(file, now) {
		from = f.seen.Size()
	}
	added := readRange(file, max(from, now.Size()-maxFollowedBytes), now.Size())
	f.seen, f.landmark = now, readRange(file, now.Size()-landmarkBytes, now.Size())
	return added, nil
}

// continues says whether the file still starts with what was read.
func (f *Follower) continues(file *os.File, now fs.FileInfo) bool {
	if f.seen == nil || !os.SameFile(f.seen, now) {
		return false
	}
	end := f.seen.Size()
	// A program that starts its log afresh may write just what it wrote last time.
	rewritten := now.Size() == end && !now.ModTime().Equal(f.seen.ModTime())
	return !rewritten && bytes.Equal(readRange(file, end-landmarkBytes, end), f.landmark)
}

// readRange gives less if the file has become shorter.
func readRange(file *os.File, from, to int64) []byte {
	from = max(from, 0)
	data, _ := io.ReadAll(io.NewSectionReader(file, from, to-from))
	return data
}
