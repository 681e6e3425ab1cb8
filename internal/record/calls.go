package record

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const maxCallBytes = 2 << 20

var lastSerial atomic.Uint64

// CallLog keeps the newest calls. Old calls lose their screen and result first, since a scenario needs only their
// arguments. It is not safe for concurrent use.
type CallLog struct {
	calls []Call
	// calls[:stripped] have lost their details.
	stripped int
	size     int
	pixels   pixelLedger
	dropped  bool
}

// Add records a call.
func (l *CallLog) Add(call Call) {
	call.Serial = lastSerial.Add(1)
	l.calls = append(l.calls, call)
	l.size += call.baseSize() + call.detailSize()
	l.pixels.add(&call)
	// The newest call stays whole whatever its size: it is the one that explains a failure.
	for (l.size > maxCallBytes || l.pixels.bytes > maxCallPixelBytes) && len(l.calls) > 1 {
		if l.stripped < len(l.calls)-1 {
			oldest := &l.calls[l.stripped]
			l.size -= oldest.detailSize()
			l.pixels.remove(oldest)
			oldest.Result, oldest.Screen, oldest.Comparison, oldest.Logs, oldest.Reason = nil, nil, nil, nil, ""
			l.stripped++
			continue
		}
		if l.size-call.detailSize() <= maxCallBytes {
			break
		}
		l.size -= l.calls[0].baseSize()
		l.calls[0] = Call{}
		l.calls, l.stripped, l.dropped = l.calls[1:], l.stripped-1, true
	}
}

// HideTyping hides what the calls of send_keys typed that ended after an event, which counts as in EventLog.HideInput.
func (l *CallLog) HideTyping(event int) {
	for i := len(l.calls) - 1; i >= 0 && l.calls[i].Events > event; i-- {
		if call := &l.calls[i]; call.Tool == calls.SendKeysTool && !call.ByHand {
			others := rawjson.ObjectOf(call.Arguments).Without("keys", "press", "sequence", "escapes")
			hidden := append(rawjson.Object{rawjson.NewMember("keys", Hidden)}, others...).Raw()
			l.size += len(hidden) - len(call.Arguments)
			call.Arguments = hidden
		}
	}
}

// CopyTo fills in the calls of a recording.
func (l *CallLog) CopyTo(recording *Recording) {
	recording.Calls = slices.Clone(l.calls)
	recording.DetailsDropped, recording.CallsDropped = l.stripped > 0 || l.dropped, l.dropped
}

func (c *Call) baseSize() int { return int(unsafe.Sizeof(*c)) + len(c.Arguments) }

func (c *Call) detailSize() int {
	size := len(c.Result) + len(c.Reason) + sizeOf(c.Screen)
	for _, log := range c.Logs {
		size += log.size()
	}
	if c.Comparison != nil {
		size += sizeOf(c.Comparison.Expected) + sizeOf(c.Comparison.Actual) + len(c.Comparison.Differing)*int(unsafe.Sizeof(Cells{}))
	}
	return size
}

func sizeOf(snapshot *screen.Snapshot) int {
	if snapshot == nil {
		return 0
	}
	size := int(unsafe.Sizeof(*snapshot)) + len(snapshot.Images)*int(unsafe.Sizeof(screen.Image{}))
	for _, row := range snapshot.Rows {
		size += row.Size()
	}
	return size
}
