package mcpserver

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// answer is the line that is owed for a line of input: one reply, or those of a batch as an array.
type answer struct {
	batch bool

	mutex   sync.Mutex
	replies [][]byte
	// missing counts the parts that have yet to come.
	missing int
}

// newAnswer expects one part, which is the refusals. So it is not complete before the whole line has been looked at.
func newAnswer(batch bool) *answer { return &answer{batch: batch, missing: 1} }

func (a *answer) expect() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.missing++
}

// add takes a part. After the last it gives the line, unless there is nothing to say, as for notifications.
func (a *answer) add(replies ...[]byte) (line []byte) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, reply := range replies {
		a.replies = append(a.replies, bytes.Clone(bytes.TrimSpace(reply)))
	}
	if a.missing--; a.missing > 0 || len(a.replies) == 0 {
		return nil
	}
	if line = bytes.Join(a.replies, []byte(",")); a.batch {
		line = slices.Concat([]byte("["), line, []byte("]"))
	}
	return append(line, '\n')
}

// ledger knows the calls in flight, and the answer that each belongs to.
type ledger struct {
	mutex sync.Mutex
	calls map[jsonrpc.ID]*answer
	// cancelled holds the calls whose reply is not wanted.
	cancelled map[jsonrpc.ID]bool
	// owed counts the calls whose reply has not been dealt with, and fell is signalled when it falls.
	owed int
	fell session.Wakeup
}

func newLedger() *ledger {
	return &ledger{calls: map[jsonrpc.ID]*answer{}, cancelled: map[jsonrpc.ID]bool{}, fell: session.NewWakeup()}
}

// open is false if a call in flight has this ID.
func (l *ledger) open(id jsonrpc.ID, a *answer) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.calls[id] != nil {
		return false
	}
	delete(l.cancelled, id)
	l.calls[id] = a
	l.owed++
	a.expect()
	return true
}

// take frees an ID, and gives nil if no call has it. Otherwise the reply stays owed until settle.
func (l *ledger) take(id jsonrpc.ID) (a *answer, cancelled bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	a, cancelled = l.calls[id], l.cancelled[id]
	delete(l.calls, id)
	delete(l.cancelled, id)
	return a, cancelled
}

func (l *ledger) settle() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.owed--
	l.fell.Notify()
}

// cancel gives up on a reply, unless the rest of a batch is waiting for it.
func (l *ledger) cancel(id jsonrpc.ID) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if a := l.calls[id]; a != nil && !a.batch {
		delete(l.calls, id)
		l.cancelled[id] = true
		l.owed--
	}
}

func (l *ledger) isClear() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.owed == 0
}

// leadingID reads the ID that JSON text starts with, as the SDK would. It is not valid if there is none.
func leadingID(text []byte) jsonrpc.ID {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	token, _ := decoder.Token()
	id, _ := jsonrpc.MakeID(token)
	return id
}
