package screen

import "strings"

const (
	maxHistoryLines = 10_000
	maxHistoryBytes = 16 << 20

	minChunkBytes = 1 << 10
	maxChunkBytes = 32 << 10
)

// history is the scrollback: a ring of lines whose data is cut from chunks. A chunk is only ever appended to, so a
// line costs no allocation of its own and stays valid for as long as anyone holds it.
type history struct {
	ring        []Line
	head, count int
	first       uint64 // the number of the line at head
	bytes       int
	chunk       strings.Builder
}

func (h *history) end() uint64 { return h.first + uint64(h.count) }

func (h *history) at(i int) *Line {
	if i += h.head; i >= len(h.ring) {
		i -= len(h.ring)
	}
	return &h.ring[i]
}

// push adds a line with a copy of its data.
func (h *history) push(line Line, data []byte) {
	line.data = h.keep(data)
	h.bytes += line.Size()
	for h.count == maxHistoryLines || h.bytes > maxHistoryBytes {
		oldest := h.at(0)
		h.bytes -= oldest.Size()
		oldest.data = ""
		h.first, h.count = h.first+1, h.count-1
		if h.head++; h.head == len(h.ring) {
			h.head = 0
		}
	}
	if h.count == len(h.ring) {
		grown := make([]Line, clamp(2*h.count, 32, maxHistoryLines))
		h.appendTo(grown[:0], h.first, h.end())
		h.ring, h.head = grown, 0
	}
	*h.at(h.count) = line
	h.count++
}

func (h *history) keep(data []byte) string {
	if len(data) == 0 || len(data) > maxChunkBytes/8 {
		return string(data)
	}
	if h.chunk.Cap()-h.chunk.Len() < len(data) {
		size := clamp(2*h.chunk.Cap(), minChunkBytes, maxChunkBytes)
		h.chunk.Reset()
		h.chunk.Grow(max(size, len(data)))
	}
	start := h.chunk.Len()
	h.chunk.Write(data)
	return h.chunk.String()[start:]
}

func (h *history) appendTo(dst []Line, from, to uint64) []Line {
	for n := max(from, h.first); n < min(to, h.end()); n++ {
		dst = append(dst, *h.at(int(n - h.first)))
	}
	return dst
}

// restart empties the history, and gives the number of its next line.
func (h *history) restart(first uint64) { *h = history{first: first} }

// endWrap makes the newest line end where it stands, because the row that went on from it is gone.
func (h *history) endWrap() {
	if h.count == 0 {
		return
	}
	if line := h.at(h.count - 1); line.wrapped {
		line.wrapped, line.textEnd = false, uint16(len(strings.TrimRight(line.Text(), " ")))
	}
}
