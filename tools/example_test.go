package tools_test

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

func ExampleTool_Call() {
	sessions, closeAll := tools.NewSessions()
	defer closeAll()
	call := func(tool, arguments string) tools.Result {
		result, err := tools.Full().Tool(tool).Call(context.Background(), sessions, tools.Request{Arguments: json.RawMessage(arguments)})
		if err != nil {
			panic(err)
		}
		return result
	}
	call("launch_tui", `{"command": "read name; echo hello $name; read done", "session_id": "greeter"}`)
	call("send_keys", `{"keys": "Ada\n", "expect": "hello"}`)
	fmt.Println(string(call("get_line", `{"row": 1}`).JSON))
	// Output: {"success":true,"error":null,"error_code":null,"session_id":"greeter","text":"hello Ada"}
}
