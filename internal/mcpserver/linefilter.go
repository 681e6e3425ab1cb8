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
// It also takes batches apart, since the SDK ends the connection at any fault in one.
type lineFilter struct {
	in     *bufio.Reader
	unread []byte
	// takesBatches says that the client asked for a protocol version that has them.
	takesBatches bool
	ledger       *ledger

	inputEnded, outputFailed, closed chan struct{}
	endInput, failOutput, close      func()

	writeMutex sync.Mutex
	out        io.Writer
}

func newLineFilter(in io.Reader, out io.Writer) *lineFilter {
	f := &lineFilter{in: bufio.NewReaderSize(in, 64<<10), out: out, ledger: newLedger()}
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
			f.refuseLine(jsonrpc.CodeInvalidRequest, "the line is longer than the limit of 16 MiB")
		case len(line) > 0:
			f.unread = f.admitLine(line)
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

// admitLine gives the messages that the SDK is to have, one a line, and refuses the rest.
func (f *lineFilter) admitLine(line []byte) (admitted []byte) {
	if !json.Valid(line) {
		f.refuseLine(jsonrpc.CodeParseError, "the line is not JSON; send one JSON-RPC message a line")
		return nil
	}
	messages, owed := []json.RawMessage{line}, newAnswer(line[0] == '[')
	if owed.batch {
		messages = nil
		if !f.takesBatches || json.Unmarshal(line, &messages) != nil || len(messages) == 0 {
			f.refuseLine(jsonrpc.CodeInvalidRequest, "a batch needs protocol 2025-03-26 or earlier, and cannot be empty; send one JSON-RPC message a line")
			return nil
		}
	}
	var refusals [][]byte
	for _, message := range messages {
		if refused := f.admit(message, owed); refused != nil {
			refusals = append(refusals, refused)
		} else {
			admitted = append(append(admitted, message...), '\n')
		}
	}
	_ = f.write(owed.add(refusals...))
	return admitted
}

// admit takes note of a message, or gives the reply that refuses it.
func (f *lineFilter) admit(text []byte, owed *answer) (refused []byte) {
	message, err := jsonrpc.DecodeMessage(text)
	if err != nil {
		return refusal(usableID(text), jsonrpc.CodeInvalidRequest, `this is not a JSON-RPC message; it needs "jsonrpc":"2.0", and a method as a string`)
	}
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		return nil
	}
	var params struct {
		ProtocolVersion string          `json:"protocolVersion"`
		RequestID       json.RawMessage `json:"requestId"`
	}
	switch request.Method {
	case "initialize":
		_ = json.Unmarshal(request.Params, &params)
		f.takesBatches = params.ProtocolVersion == "2024-11-05" || params.ProtocolVersion == "2025-03-26"
	case "notifications/cancelled":
		_ = json.Unmarshal(request.Params, &params)
		f.ledger.cancel(leadingID(params.RequestID))
	case "subscriptions/listen":
		// It is answered only when it is cancelled.
		return nil
	}
	if request.IsCall() && !f.ledger.open(request.ID, owed) {
		// With the ID, this would be taken for the other call's reply.
		return refusal(nil, jsonrpc.CodeInvalidRequest, "a call in flight has this ID; give each request its own")
	}
	return nil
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

func (f *lineFilter) refuseLine(code int64, reason string) {
	_ = f.write(append(refusal(nil, code, reason), '\n'))
}

func refusal(id json.RawMessage, code int64, reason string) []byte {
	// The line itself may hold typed input, and stays out of the log.
	slog.Warn("refused a line on stdin", "reason", reason)
	reply, _ := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: reason}})
	return reply
}

// Write takes one whole message from the SDK. This server makes no requests, so one with an ID is a reply.
func (f *lineFilter) Write(message []byte) (int, error) {
	if rest, isReply := bytes.CutPrefix(message, []byte(`{"jsonrpc":"2.0","id":`)); isReply {
		switch owed, cancelled := f.ledger.take(leadingID(rest)); {
		case cancelled:
			// The SDK replies in the earlier protocols, at which some hosts drop the connection, and so every session.
			return len(message), nil
		case owed != nil:
			defer f.ledger.settle()
			if owed.batch {
				return len(message), f.write(owed.add(message))
			}
		}
	}
	return len(message), f.write(message)
}

func (f *lineFilter) write(line []byte) error {
	if line == nil {
		return nil
	}
	f.writeMutex.Lock()
	defer f.writeMutex.Unlock()
	_, err := f.out.Write(line)
	if err != nil {
		f.failOutput()
	}
	return err
}

func (f *lineFilter) awaitReplies(ctx context.Context, grace time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	for !f.ledger.isClear() {
		select {
		case <-f.ledger.fell:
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
