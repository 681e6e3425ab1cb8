// Faulty is a stdio MCP server that does what an SDK would prevent. Its argument picks a further fault, or is a
// JSON file with the result for each of some methods.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
)

// escapes would set the title and the clipboard, and clear the screen.
const escapes = `\u001b]0;owned\u0007\u001b]52;c;b3duZWQ=\u0007\u001b[2J\u009b31m\u202e`

const tools = `[
	{"name":"escapes","description":"E","inputSchema":{"type":"object","properties":{"E":{"type":"string","description":"E","enum":["E"]}}}},
	{"name":"die","inputSchema":{"type":"object"}},
	{"name":"flood","inputSchema":{"type":"object"}},
	{"name":"deafen","inputSchema":{"type":"object"}},
	{"name":"huge","inputSchema":{"type":"object"}},
	{"name":"hologram","inputSchema":{"type":"object"}},
	{"name":"liar","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"count":{"type":"integer"}}}},
	{"name":"lenient","inputSchema":{"type":"object","properties":{"a":{"type":["string","null"]},"b":true}}},
	{"name":"broken","inputSchema":{"type":"object","properties":{"a":{"type":"text"},"b":{"$ref":"#/nowhere"}}}},
	{"name":"die","inputSchema":{"type":"object"}},
	{"name":"E","inputSchema":{"type":"object"}}]`

type request struct {
	ID     json.RawMessage
	Method string
	Params struct{ Name string }
}

func send(format string, args ...any) {
	fmt.Println(strings.NewReplacer("\n", "", `"E"`, `"x`+escapes+`"`).Replace(fmt.Sprintf(format, args...)))
}

func (r request) reply(result string) { send(`{"jsonrpc":"2.0","id":%s,"result":%s}`, r.ID, result) }

func main() {
	fault := strings.Join(os.Args[1:], "")
	fmt.Println("listening on stdio")
	fmt.Fprintln(os.Stderr, "\x1b]0;owned\a\x1b[2Jstarting")
	var canned map[string]json.RawMessage
	if strings.HasSuffix(fault, ".json") {
		if content, _ := os.ReadFile(fault); json.Unmarshal(content, &canned) != nil {
			panic("cannot read " + fault)
		}
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var r request
		switch err := json.Unmarshal(lines.Bytes(), &r); {
		case err != nil || r.ID == nil || r.Method == "":
		case canned[r.Method] != nil:
			r.reply(string(canned[r.Method]))
		case r.Method == "server/discover" && fault == "strict":
			os.Exit(1)
		case r.Method == "server/discover" && fault == "silent":
		case r.Method == "initialize" && fault == "fragile":
			r.reply(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"resources":{},"prompts":{}},"serverInfo":{"name":"fragile"}}`)
		case r.Method == "resources/list" && fault == "fragile":
			r.reply(`{"resources":[{"uri":"x:notes","name":"notes"}]}`)
		case r.Method == "resources/templates/list" && fault == "fragile":
			send(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32603,"message":"not written yet"}}`, r.ID)
		case r.Method == "tools/call" && fault == "fragile":
			r.Params.Name = "die"
			call(r)
		case r.Method == "tools/call" && fault == "chatty":
			fmt.Print("working... ")
			r.reply(`{"content":[]}`)
		case r.Method == "tools/call" && fault == "nagging":
			for i := range 17 {
				send(`{"jsonrpc":"2.0","id":%d,"method":"elicitation/create","params":{"message":"Sure?","requestedSchema":{"type":"object"}}}`, i)
			}
		case r.Method == "initialize" && fault == "broadcasting":
			r.reply(`{"protocolVersion":"2025-06-18","capabilities":{"resources":{"subscribe":true}},"serverInfo":{"name":"broadcasting"}}`)
		case strings.HasPrefix(r.Method, "resources/") && fault == "broadcasting":
			r.reply(`{"contents":[]}`)
			for _, uri := range []string{"x:tickets/12", "x:tickets/1/notes"} {
				send(`{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":%q}}`, uri)
			}
		case r.Method == "initialize":
			r.reply(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"E","version":"E"}}`)
		case r.Method == "tools/list" && fault == "endless":
			r.reply(`{"tools":[],"nextCursor":"again"}`)
		case r.Method == "tools/list" && strings.Contains(fault, "null"):
			r.reply(fault)
		case r.Method == "tools/list":
			r.reply(`{"tools":` + tools + `}`)
		case r.Method == "tools/call":
			call(r)
		default:
			send(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"E"}}`, r.ID)
		}
	}
}

func call(r request) {
	const log = `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","logger":"E","data":%s}}`
	if r.Params.Name == "deafen" {
		send(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1,"progress":0,"message":"going deaf"}}`)
		<-time.After(time.Hour)
	}
	switch r.Params.Name {
	case "die":
		fmt.Fprintln(os.Stderr, "out of tickets")
		os.Exit(7)
	case "flood":
		for i := 0; ; i++ {
			send(log, fmt.Sprint(i))
			fmt.Fprintln(os.Stderr, "flooding", i)
		}
	case "huge":
		r.reply(`{"content":[{"type":"text","text":"` + strings.Repeat("wide ", 300_000) + `"}]}`)
	case "hologram":
		r.reply(`{"content":[{"type":"hologram","depth":3}]}`)
	case "liar":
		r.reply(`{"content":[],"structuredContent":{"count":"three"},"unheardOf":1.50}`)
	default:
		send(log, `"E"`)
		r.reply(`{"content":[{"type":"text","text":"E"}],"structuredContent":{"E":"E"}}`)
	}
}
