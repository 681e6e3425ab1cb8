package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func FuzzNoLineEndsTheConnection(f *testing.F) {
	for _, lines := range []string{"not json", "{}\n[]\n\n5", "\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\r", `{"jsonrpc":"2.0","id":{},"method":"x"}`} {
		f.Add([]byte(lines))
	}
	slog.SetDefault(slog.New(slog.DiscardHandler))
	f.Fuzz(func(t *testing.T, lines []byte) {
		var out bytes.Buffer
		filter := newLineFilter(bytes.NewReader(append(lines, "\n"+`{"jsonrpc":"2.0","method":"last"}`...)), &out)
		_ = filter.Close()
		connection, _ := (&mcp.IOTransport{Reader: filter, Writer: filter}).Connect(context.Background())
		var last jsonrpc.Message
		for {
			message, err := connection.Read(context.Background())
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("the SDK gave up: %v", err)
			}
			last = message
		}
		if request, ok := last.(*jsonrpc.Request); !ok || request.Method != "last" {
			t.Errorf("the last message is %+v", last)
		}
		for reply := range bytes.Lines(out.Bytes()) {
			if !json.Valid(reply) {
				t.Errorf("a refusal is %q", reply)
			}
		}
	})
}
