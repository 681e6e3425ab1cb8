package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// Room for the largest keys argument with every byte escaped.
const maxLineBytes = 16 << 20

// lineFilter stands between stdio and the SDK, which ends the connection at a malformed line, and drops the replies of
// calls in flight at the end of input. The filter answers such lines itself, and holds back the end until Close.
type lineFilter struct {
	in     *bufio.Reader
	unread []byte

	inputEnded, outputFailed, closed chan struct{}
	endInput, failOutput, close      func()

	writeMutex sync.Mutex
	out        io.Writer

	mutex sync.Mutex
	// unanswered counts the calls that await a reply, and answered is signalled when it falls.
	unanswered int
	answered   chan struct{}
}

func newLineFilter(in io.Reader, out io.Writer) *lineFilter {
	f := &lineFilter{in: bufio.NewReaderSize(in, 64<<10), out: out, answered: make(chan struct{}, 1)}
	f.inputEnded, f.endInput = newEvent()
	f.outputFailed, f.failOutput = newEvent()
	f.closed, f.close = newEvent()
	return f
}

func newEvent() (happened chan struct{}, fire func()) {
	happened = make(chan struct{})
	return happened, sync.OnceFunc(func() { close(happened) })
}

// Read gives only lines that the SDK accepts.
func (f *lineFilter) Read(p []byte) (int, error) {
	for len(f.unread) == 0 {
		line, tooLong, err := f.readLine()
		switch line = bytes.Trim(bytes.TrimPrefix(line, []byte("\ufeff")), " \t\r\n"); {
		case tooLong:
			f.refuse(nil, jsonrpc.CodeInvalidRequest, "the line is longer than the limit of 16 MiB")
		case len(line) > 0:
			if f.admit(line) {
				f.unread = append(line, '\n')
			}
		case err != nil:
			f.endInput()
			<-f.closed
			return 0, io.EOF
		}
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

func (f *lineFilter) readLine() (line []byte, tooLong bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = f.in.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(part) > maxLineBytes; !tooLong {
			line = append(line, part...)
		}
	}
	return line, tooLong, err
}

func (f *lineFilter) admit(line []byte) bool {
	if !json.Valid(line) {
		f.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON; send one JSON-RPC message a line")
		return false
	}
	if line[0] == '[' {
		f.refuse(nil, jsonrpc.CodeInvalidRequest, "batches are not supported; send one JSON-RPC message a line")
		return false
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		f.refuse(usableID(line), jsonrpc.CodeInvalidRequest, `the line is not a JSON-RPC message; it needs "jsonrpc":"2.0", and a method as a string`)
		return false
	}
	// A listen is answered only when it is cancelled.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		f.count(1)
	}
	return true
}

// usableID lets the client match a refusal to its request, if the line has an ID of a valid type.
func usableID(line []byte) json.RawMessage {
	var message struct {
		ID json.RawMessage `json:"id"`
	}
	if json.Unmarshal(line, &message) != nil || len(message.ID) == 0 || bytes.IndexByte([]byte(`"-0123456789`), message.ID[0]) < 0 {
		return nil
	}
	return message.ID
}

func (f *lineFilter) refuse(id json.RawMessage, code int64, reason string) {
	// The line itself may hold typed input, and stays out of the log.
	slog.Warn("refused a line on stdin", "reason", reason)
	reply, _ := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: reason}})
	_, _ = f.write(append(reply, '\n'))
}

// Write takes one whole message from the SDK. This server makes no requests, so one with an ID is a reply.
func (f *lineFilter) Write(message []byte) (int, error) {
	if bytes.HasPrefix(message, []byte(`{"jsonrpc":"2.0","id":`)) {
		defer f.count(-1)
	}
	return f.write(message)
}

func (f *lineFilter) write(message []byte) (int, error) {
	f.writeMutex.Lock()
	defer f.writeMutex.Unlock()
	n, err := f.out.Write(message)
	if err != nil {
		f.failOutput()
	}
	return n, err
}

func (f *lineFilter) count(change int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.unanswered = max(f.unanswered+change, 0)
	Signal(f.answered)
}

func (f *lineFilter) awaitReplies(ctx context.Context, grace time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	for {
		f.mutex.Lock()
		unanswered := f.unanswered
		f.mutex.Unlock()
		if unanswered == 0 {
			return
		}
		select {
		case <-f.answered:
		case <-f.outputFailed:
			return
		case <-ctx.Done():
			return
		}
	}
}

// Close lets the SDK see the end of input.
func (f *lineFilter) Close() error {
	f.close()
	return nil
}
