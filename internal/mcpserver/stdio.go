package mcpserver

import (
	"context"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// Calls that are in flight when the input ends get this long to finish.
	replyGrace = 2 * time.Second
	// Those that are then cut short get this long to say so.
	lastWordsGrace = 500 * time.Millisecond
)

// ServeStdio serves one client until its input ends or ctx does. It then calls endCalls, which must make the calls in
// flight return.
func ServeStdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer, endCalls func()) error {
	lines := newLineFilter(in, out)
	defer lines.Close()
	client, err := server.Connect(context.WithoutCancel(ctx), &mcp.IOTransport{Reader: lines, Writer: lines, MaxLineLength: -1}, nil)
	if err != nil {
		endCalls()
		return err
	}
	disconnected := make(chan error, 1)
	go func() { disconnected <- client.Wait() }()

	select {
	case <-lines.inputEnded:
		lines.awaitReplies(ctx, replyGrace)
	case err = <-disconnected:
	case <-lines.outputFailed:
	case <-ctx.Done():
	}
	endCalls()
	lines.awaitReplies(context.Background(), lastWordsGrace)
	return err
}
