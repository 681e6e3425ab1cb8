package inspector_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// taskServer speaks the tasks extension of protocol 2026-07-28. A tool's task has the tool's name as its ID.
func taskServer(t *testing.T) []string {
	var mu sync.Mutex
	states := map[string]string{
		"endless": `"status":"working"`,
		"crashes": `"status":"failed","statusMessage":"out of disk","error":{"code":-32603,"message":"no space"}`,
		"sloppy":  `"status":"completed","result":{"content":[],"structuredContent":{"total":"many"}}`,
		"hollow":  `"status":"completed"`,
		"vague":   `"status":"completed","result":{}`,
		"refused": `"status":"failed"`,
		"lapses":  `"status":"working"`,
		"asks": `"status":"input_required","inputRequests":{"sure":{"method":"elicitation/create",
			"params":{"message":"Go on?","requestedSchema":{"type":"object","properties":{"word":{"type":"string"}}}}}}`,
	}
	var tools []string
	for name := range states {
		tools = append(tools, fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object"}}`, name))
		if name == "sloppy" {
			tools[len(tools)-1] = `{"name":"sloppy","inputSchema":{"type":"object"},"outputSchema":{"properties":{"total":{"type":"integer"}}}}`
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name, TaskID   string
				InputResponses json.RawMessage
				Meta           json.RawMessage `json:"_meta"`
			}
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || request.ID == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		id := request.Params.Name + request.Params.TaskID
		if r.Header.Get("Mcp-Name") != id || !strings.Contains(string(request.Params.Meta), "io.modelcontextprotocol/tasks") {
			t.Errorf("%s lacks its header or the capability", request.Method)
		}
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		result := `"resultType":"complete"`
		switch request.Method {
		case "server/discover":
			result += `,"supportedVersions":["2026-07-28"],"capabilities":{"tools":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}`
		case "tools/list":
			result += `,"tools":[` + strings.Join(tools, ",") + "]"
		case "tools/call":
			result = fmt.Sprintf(`"resultType":"task","taskId":%q,"status":"working","pollIntervalMs":1`, id)
			if id == "refused" {
				result = strings.Replace(result, "working", "failed", 1)
			}
		case "tasks/get":
			if id == "lapses" {
				fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32602,"message":"expired"}}`, request.ID)
				return
			}
			result += fmt.Sprintf(`,"taskId":%q,"pollIntervalMs":1,%s`, id, states[id])
		case "tasks/update":
			states[id] = fmt.Sprintf(`"status":"completed","result":{"content":[{"type":"text","text":%q}]}`, request.Params.InputResponses)
		case "tasks/cancel":
			states[id] = `"status":"cancelled"`
		}
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{%s}}`, request.ID, result)
	}))
	t.Cleanup(server.Close)
	return []string{"--url", server.URL}
}

func TestATaskOutlivesItsCommand(t *testing.T) {
	t.Parallel()
	flags := taskServer(t)
	lacks(t, inspect(t, 0, append(flags, "tool", "call", "asks", "--detach")...).prints("asks\n").stderr, "warning")
	inspect(t, 2, append(flags, "task", "result", "asks")...).remarks("--elicit-stub")
	inspect(t, 0, append(flags, "task", "get", "asks")...).prints("status   input_required")
	inspect(t, 0, append(flags, "task", "result", "asks", "--elicit-stub", `{"word":"yes"}`)...).prints(`"word":"yes"`).remarks("task asks: completed")
	inspect(t, 0, append(flags, "task", "cancel", "endless", "--json")...).prints(`"status": "cancelled"`)
	inspect(t, 1, append(flags, "task", "result", "endless")...).remarks("ended as cancelled")
	inspect(t, 2, append(flags, "task", "list")...).remarks("does not offer a list")
}

func TestATaskThatGoesWrongDoesNotPass(t *testing.T) {
	t.Parallel()
	flags := taskServer(t)
	inspect(t, 1, append(flags, "tool", "call", "crashes")...).remarks("ended as failed: out of disk", "error -32603: no space")
	inspect(t, 1, append(flags, "tool", "call", "sloppy")...).remarks("breaks the outputSchema")
	inspect(t, 1, append(flags, "tool", "call", "hollow")...).remarks("the task has no result")
	inspect(t, 1, append(flags, "tool", "call", "vague")...).remarks(`the result has no "content"`)
	inspect(t, 1, append(flags, "tool", "call", "refused", "--detach")...).remarks("ended as failed")
	inspect(t, 2, "--cmd", fixture(t, "desk"), "tool", "call", "history", "--task").remarks(`does not offer to run "history" as a task`)
}

func TestTheTUIStartsFollowsAndCancelsTasks(t *testing.T) {
	t.Parallel()
	ui := browse(t, taskServer(t)...)
	for _, name := range []string{"endless", "asks"} {
		ui.open(name)
		ui.Press("tab", "enter")
		ui.sees("✓ Task started")
		ui.back()
	}
	ui.Press("left")
	ui.sees("Tasks (2)", "It waits for an answer")
	ui.Press("enter")
	ui.sees("Go on?")
	ui.Type("yes\n")
	ui.sees(`"word": "yes"`)
	ui.back()
	ui.Press("x")
	ui.sees("already ended")
	// Leaving a task that was only followed does not cancel it.
	ui.Press("down", "enter")
	ui.sees("Esc leaves it running")
	ui.Press("ctrl+c")
	ui.sees("No longer followed", "task endless: working")
	ui.back()
	ui.Press("x")
	ui.matches(`cancelled +endless`)
}

func TestAFollowedTaskIsCheckedAgainstItsTool(t *testing.T) {
	t.Parallel()
	ui := browse(t, taskServer(t)...)
	ui.open("sloppy")
	ui.Press("tab", "enter")
	ui.sees("✓ Task started")
	ui.back()
	ui.Press("left", "enter")
	ui.sees(`"many"`)
	holds(t, ui.Screen(), "✗ Failed", "breaks the outputSchema")
}

func TestGivingUpACallCancelsItsTask(t *testing.T) {
	t.Parallel()
	ui := browse(t, taskServer(t)...)
	ui.open("endless")
	ui.Press("enter")
	ui.sees("task endless", "working")
	ui.Press("ctrl+c")
	ui.sees("task endless: cancelled")
}

func TestQuittingCancelsTheTaskOfARunningCall(t *testing.T) {
	t.Parallel()
	flags := taskServer(t)
	ui := browse(t, flags...)
	ui.open("endless")
	ui.Press("enter")
	ui.sees("task endless", "working")
	ui.Press("ctrl+q")
	ui.exits()
	inspect(t, 0, append(flags, "task", "get", "endless")...).prints("cancelled")
}

func TestATaskThatTheServerForgotLeavesTheOthersCurrent(t *testing.T) {
	t.Parallel()
	flags := taskServer(t)
	ui := browse(t, flags...)
	for _, name := range []string{"endless", "lapses"} {
		ui.open(name)
		ui.Press("tab", "enter")
		ui.sees("✓ Task started")
		ui.back()
	}
	ui.Press("left")
	ui.sees("expired")
	inspect(t, 0, append(flags, "task", "cancel", "endless")...)
	ui.matches(`cancelled +endless`)
	ui.matches(`unknown +lapses`)
}

func TestServerEverythingRunsATask(t *testing.T) {
	t.Parallel()
	flags := everything(t, "http")
	call := append(flags, "tool", "call", "simulate-research-query", "topic=tea")
	inspect(t, 0, append(call, "ambiguous=true", "--elicit-stub", `{"interpretation":"historical"}`)...).
		prints("Research Report: tea (historical)").remarks(": input_required", ": completed")
	inspect(t, 0, append(call, "--detach")...).remarks("the server may end the task")
	inspect(t, 0, append(flags, "task", "list")...).remarks("has no tasks")
}
