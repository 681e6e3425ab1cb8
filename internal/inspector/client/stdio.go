package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

const maxMessageBytes = 32 << 20

var errTooLarge = fmt.Errorf("the server sent a message of over %d MiB", maxMessageBytes>>20)

// stdioConn speaks to a process. The SDK's own connection ends at the first stray line on stdout, which is the
// commonest fault of a server in development, and cannot cancel a write to a server that has stopped reading.
type stdioConn struct {
	*process
	tap     *tap
	lines   *bufio.Scanner
	pending []json.RawMessage
	writing chan struct{}
	broken  atomic.Bool
}

func newStdioConn(p *process, tap *tap) *stdioConn {
	lines := bufio.NewScanner(p.stdout)
	lines.Buffer(make([]byte, 64<<10), maxMessageBytes)
	return &stdioConn{process: p, tap: tap, lines: lines, writing: make(chan struct{}, 1)}
}

func (c *stdioConn) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *stdioConn) SessionID() string { return "" }

func (c *stdioConn) Close() error {
	c.stop()
	return nil
}

func (c *stdioConn) Read(context.Context) (jsonrpc.Message, error) {
	for {
		raw, err := c.next()
		if err != nil {
			return nil, err
		}
		message, err := jsonrpc.DecodeMessage(raw)
		if err != nil || !json.Valid(raw) {
			c.tap.journal.add(Log, &Entry{Source: Stray, Text: plain.Clip(string(raw), maxLogLine), Trouble: true})
			continue
		}
		c.tap.received(message, raw)
		// The SDK has no use for these, and its queue for them has no bound.
		if request, ok := message.(*jsonrpc.Request); ok && !request.IsCall() {
			if topic := topicOf(request.Method); topic == Logging || topic == Progress || topic == TaskChanged {
				continue
			}
		}
		return message, nil
	}
}

// next returns a line, or an element of a batch.
func (c *stdioConn) next() (json.RawMessage, error) {
	for len(c.pending) == 0 {
		if !c.lines.Scan() {
			if errors.Is(c.lines.Err(), bufio.ErrTooLong) {
				return nil, errTooLarge
			}
			c.broken.Store(true)
			return nil, io.EOF
		}
		line := bytes.Clone(bytes.TrimSpace(c.lines.Bytes()))
		if rawjson.TypeOf(line) == "array" {
			c.pending, _ = rawjson.AsArray(line)
		}
		if len(c.pending) == 0 && len(line) > 0 {
			return line, nil
		}
	}
	raw := c.pending[0]
	c.pending = c.pending[1:]
	return raw, nil
}

func (c *stdioConn) Write(ctx context.Context, message jsonrpc.Message) error {
	raw, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case c.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	c.tap.sent(ctx, message, raw)
	written := make(chan error, 1)
	// A cancelled write still runs to its end, so that the next message starts on a line of its own.
	go func() {
		_, err := c.stdin.Write(append(raw[:len(raw):len(raw)], '\n'))
		if err != nil {
			c.broken.Store(true)
		}
		<-c.writing
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
