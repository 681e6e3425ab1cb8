package screen

// This is kitty's graphics protocol: https://sw.kovidgoyal.net/kitty/graphics-protocol/. The text of an error is
// what the program is told, so it starts with one of the protocol's codes.

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi/kitty"
)

// graphicsCommand is the keys of one command. Each field has the key's letter beside it.
type graphicsCommand struct {
	action, medium, compression, deletion byte // a, t, o, d

	id, number, placementID uint32 // i, I, p
	quiet, more             uint32 // q, m
	format, width, height   uint32 // f, s, v
	x, y, cropW, cropH      uint32 // x, y, w, h
	offsetX, offsetY        uint32 // X, Y
	cols, rows              uint32 // c, r
	keepCursor, virtual     uint32 // C, U
	parentID                uint32 // P
	z                       int32
}

// parseGraphicsCommand reads all the keys that it can, so that an error still goes to the right ID.
func parseGraphicsCommand(keys []byte) (c graphicsCommand, err error) {
	c = graphicsCommand{action: kitty.Transmit, medium: kitty.Direct, deletion: kitty.DeleteAll, format: kitty.RGBA}
	for pair := range bytes.SplitSeq(keys, []byte(",")) {
		isPair := len(pair) >= 3 && pair[1] == '='
		if len(pair) > 0 && (!isPair || !c.set(pair[0], string(pair[2:]))) {
			err = errors.New("EINVAL:a key is malformed, or its value is out of range")
		}
	}
	if c.id != 0 && c.number != 0 {
		err = errors.New("EINVAL:give either i or I")
	}
	return c, err
}

// set reports whether the value suits the key. An unknown key is ignored.
func (c *graphicsCommand) set(key byte, value string) bool {
	letters := [...]*byte{'a': &c.action, 't': &c.medium, 'o': &c.compression, 'd': &c.deletion, math.MaxUint8: nil}
	numbers := [...]*uint32{
		'i': &c.id, 'I': &c.number, 'p': &c.placementID, 'q': &c.quiet, 'm': &c.more, 'f': &c.format, 's': &c.width,
		'v': &c.height, 'x': &c.x, 'y': &c.y, 'w': &c.cropW, 'h': &c.cropH, 'X': &c.offsetX, 'Y': &c.offsetY,
		'c': &c.cols, 'r': &c.rows, 'C': &c.keepCursor, 'U': &c.virtual, 'P': &c.parentID, math.MaxUint8: nil,
	}
	switch {
	case letters[key] != nil:
		*letters[key] = value[0]
		return len(value) == 1
	case numbers[key] != nil:
		number, err := strconv.ParseUint(value, 10, 32)
		*numbers[key] = uint32(number)
		return err == nil
	case key == 'z':
		z, err := strconv.ParseInt(value, 10, 32)
		c.z = int32(z)
		return err == nil
	}
	return true
}

// transfer is a picture whose data comes in chunks. Only the first chunk has its keys.
type transfer struct {
	graphicsCommand
	data []byte
	// undecoded is the end of a chunk that stopped inside a group of four base64 characters.
	undecoded []byte
	// err is reported once the last chunk has come.
	err error
}

// apc is an application program command, of which only kitty's graphics are known.
func (t *terminal) apc(data []byte) {
	t.lastChar = 0
	data, isGraphics := bytes.CutPrefix(data, []byte("G"))
	keys, payload, _ := bytes.Cut(data, []byte(";"))
	// To answer an answer that the program has echoed would never end.
	isAnswer := t.images.transfer == nil && (string(payload) == "OK" || bytes.IndexByte(payload, ':') >= 0)
	if !isGraphics || isAnswer {
		return
	}
	c, err := parseGraphicsCommand(keys)
	switch {
	case slices.Contains([]byte{kitty.Transmit, kitty.TransmitAndPut, kitty.Query, kitty.Frame}, c.action):
		t.receive(&c, payload, err)
	case err != nil:
		t.answerGraphics(&c, err)
	case c.action == kitty.Put:
		t.answerGraphics(&c, t.putStored(&c))
	case c.action == kitty.Delete:
		t.images.transfer = nil
		t.deletePlacements(&c)
	default:
		t.answerGraphics(&c, fmt.Errorf("EINVAL:the action %+q is not supported", c.action))
	}
}

func (t *terminal) answerGraphics(c *graphicsCommand, err error) {
	const withoutOK, withoutErrors = 1, 2
	if c.id == 0 && c.number == 0 || c.quiet >= withoutErrors || c.quiet == withoutOK && err == nil {
		return
	}
	var keys []byte
	for i, value := range [...]uint32{c.id, c.number, c.placementID} {
		if value != 0 {
			keys = fmt.Appendf(keys, ",%c=%d", "iIp"[i], value)
		}
	}
	message := "OK"
	if err != nil {
		message = err.Error()
	}
	t.reply("\x1b_G%s;%s"+stringEnd, keys[1:], message)
}

// receive takes a chunk of a picture's data, and acts on the picture after the last.
func (t *terminal) receive(chunk *graphicsCommand, payload []byte, err error) {
	if t.images.transfer == nil {
		t.images.transfer = &transfer{graphicsCommand: *chunk, err: cmp.Or(err, chunk.checkTransfer())}
	}
	picture, isLast := t.images.transfer, chunk.more == 0
	picture.quiet = cmp.Or(chunk.quiet, picture.quiet)
	if picture.err = cmp.Or(picture.err, err); picture.err == nil {
		picture.err = picture.add(payload, isLast)
	}
	if !isLast {
		return
	}
	if t.images.transfer = nil; picture.err == nil {
		picture.err = t.load(picture)
	}
	t.answerGraphics(&picture.graphicsCommand, picture.err)
}

// checkTransfer judges what the keys of the first chunk tell.
func (c *graphicsCommand) checkTransfer() error {
	switch {
	case c.action == kitty.Frame:
		return errors.New("EINVAL:animation is not supported")
	case c.medium != kitty.Direct:
		// Or any text that is printed could have the server read or delete a file.
		return errors.New("EPERM:files and shared memory are refused, send the data itself with t=d")
	case c.compression != 0 && c.compression != kitty.Zlib:
		return fmt.Errorf("EINVAL:the compression %+q is unknown", c.compression)
	case c.format == kitty.RGB || c.format == kitty.RGBA:
		return checkImageSize(int(c.width), int(c.height))
	case c.format != kitty.PNG:
		return fmt.Errorf("EINVAL:the format %d is unknown", c.format)
	}
	return nil
}

// add decodes a chunk. Some programs encode each by itself, with padding, and others cut one long text.
func (p *transfer) add(encoded []byte, isLast bool) (err error) {
	if len(p.data)+base64.RawStdEncoding.DecodedLen(len(encoded)) > maxTransferBytes {
		return fmt.Errorf("EFBIG:the data is past the limit of %d bytes", maxTransferBytes)
	}
	if len(p.undecoded) > 0 {
		encoded = append(p.undecoded, encoded...)
	}
	whole := len(encoded)
	if !isLast {
		whole -= whole % 4
	}
	p.undecoded = bytes.Clone(encoded[whole:])
	if cap(p.data)-len(p.data) < whole {
		// Append grows a large slice by only a quarter, and would copy the picture many times.
		p.data = slices.Grow(p.data, max(whole, min(len(p.data), maxTransferBytes-len(p.data))))
	}
	if p.data, err = base64.RawStdEncoding.AppendDecode(p.data, bytes.TrimRight(encoded[:whole], "=")); err != nil {
		return errors.New("EINVAL:the data is not base64")
	}
	return nil
}

// load decodes a picture that has arrived whole, and does what its command asked.
func (t *terminal) load(picture *transfer) error {
	pixels, err := picture.decode()
	hasName := picture.id != 0 || picture.number != 0
	if err != nil || picture.action == kitty.Query || picture.action == kitty.Transmit && !hasName {
		return err
	}
	if picture.number != 0 {
		picture.id = t.freeImageID()
	} else if old := t.images.find(t.active, picture.id); hasName && old != nil {
		t.forgetImages(func(stored *storedImage) bool { return stored == old })
	}
	stored := &storedImage{Bitmap: newBitmap(pixels), screen: t.active, id: picture.id, number: picture.number}
	t.storeImage(stored)
	if picture.action == kitty.TransmitAndPut {
		return t.put(stored, &picture.graphicsCommand)
	}
	return nil
}

func (t *terminal) freeImageID() uint32 {
	taken := map[uint32]bool{}
	for _, stored := range t.images.stored {
		if stored.screen == t.active {
			taken[stored.id] = true
		}
	}
	id := uint32(1)
	for taken[id] {
		id++
	}
	return id
}

// namedImage is the picture with a command's ID, or the newest with its number, or nil.
func (t *terminal) namedImage(c *graphicsCommand) *storedImage {
	return t.images.newest(func(stored *storedImage) bool {
		return stored.screen == t.active && (c.id != 0 && stored.id == c.id || c.number != 0 && stored.number == c.number)
	})
}

func (t *terminal) putStored(c *graphicsCommand) error {
	stored := t.namedImage(c)
	if stored == nil {
		return errors.New("ENOENT:this screen has no such picture")
	}
	c.id = stored.id
	return t.put(stored, c)
}
