package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`

func initialize(protocol string) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + protocol + `","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
}

func ping(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }

// summary gives a reply as its ID and error code, and a batch's as a sorted list.
func summary(line []byte) string {
	var members []json.RawMessage
	if json.Unmarshal(line, &members) == nil {
		var all []string
		for _, member := range members {
			all = append(all, summary(member))
		}
		slices.Sort(all)
		return fmt.Sprint(all)
	}
	var reply struct {
		ID    json.RawMessage
		Error jsonrpc.Error
	}
	if err := json.Unmarshal(line, &reply); err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s:%d", reply.ID, reply.Error.Code)
}

func TestBatchesAreAnsweredInTheProtocolsThatHaveThem(t *testing.T) {
	for _, c := range []struct{ protocol, batch, want string }{
		{"2025-03-26", "[" + initialized + ", " + ping(1) + "," + ping(9007199254740993) + "]", "[1:0 9007199254740993:0]"},
		{"2024-11-05", `[{"jsonrpc":"2.0","id":"<\u00e9>","method":"ping"}]`, `["<é>":0]`},
		{"2025-03-26", "[" + ping(1) + "," + ping(1) + `,{"id":2},[]]`, "[1:0 2:-32600 null:-32600 null:-32600]"},
		{"2025-03-26", "[5]", "[null:-32600]"},
		{"2025-03-26", "[" + initialized + "]", ""},
		{"2025-03-26", "[]", "null:-32600"},
		{"2025-06-18", "[" + ping(1) + "]", "null:-32600"},
	} {
		var out bytes.Buffer
		sessions := session.NewManager(session.Config{})
		in := strings.NewReader(initialize(c.protocol) + "\n" + c.batch + "\n" + ping(7))
		if err := ServeStdio(t.Context(), New(t.Context(), tools.Full(), Local{sessions}), in, &out, sessions.Shutdown); err != nil {
			t.Fatal(err)
		}
		var got []string
		for line := range bytes.Lines(out.Bytes()) {
			got = append(got, summary(line))
		}
		want := slices.DeleteFunc([]string{"0:0", "7:0", c.want}, func(s string) bool { return s == "" })
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s in %s: the replies are %q, want %q", c.batch, c.protocol, got, want)
		}
	}
}

func TestNoReplyIsAwaitedThatWillNotCome(t *testing.T) {
	const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`
	var out bytes.Buffer
	filter := newLineFilter(strings.NewReader(strings.Join([]string{ping(1), ping(1), ping(2), cancel}, "\n")), &out)
	_ = filter.Close()
	_, _ = io.Copy(io.Discard, filter)
	if got := summary(out.Bytes()); got != "null:-32600" || filter.ledger.isClear() {
		t.Fatalf("an ID that is in use got %q, and the first call must still be awaited", got)
	}
	if _, _ = filter.Write([]byte(`{"jsonrpc":"2.0","id":1,"result":{}}` + "\n")); !filter.ledger.isClear() {
		t.Error("a cancelled or refused call is still awaited")
	}
}

func FuzzNoLineEndsTheConnection(f *testing.F) {
	for _, lines := range []string{"not json", "{}\n[]\n\n5", "\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\r", `{"jsonrpc":"2.0","id":{},"method":"x"}`,
		initialize("2025-03-26") + "\n[" + ping(1) + "," + ping(1) + ",[5],null]"} {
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
