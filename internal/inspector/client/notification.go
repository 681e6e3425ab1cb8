package client

import (
	"encoding/json"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A Topic is a type of notification.
type Topic string

// The topics.
const (
	Logging     Topic = "log"
	Progress    Topic = "progress"
	ListChanged Topic = "list changed"
	Updated     Topic = "updated"
	Cancelled   Topic = "cancelled"
	Other       Topic = "other"
	TaskChanged Topic = "task"
)

// Topics lists every topic.
func Topics() []Topic {
	return []Topic{Logging, Progress, ListChanged, Updated, Cancelled, Other, TaskChanged}
}

// IsNotification reports whether the entry is a notification from the server.
func (e *Entry) IsNotification() bool { return e.Source == Received && !e.Response && e.ID == "" }

// Topic gives the type of a notification.
func (e *Entry) Topic() Topic { return topicOf(e.Method) }

func topicOf(method string) Topic {
	switch method {
	case "notifications/message":
		return Logging
	case "notifications/progress":
		return Progress
	case "notifications/tools/list_changed", "notifications/prompts/list_changed", "notifications/resources/list_changed":
		return ListChanged
	case "notifications/resources/updated":
		return Updated
	case "notifications/tasks/status", "notifications/tasks":
		return TaskChanged
	case methodCancelled:
		return Cancelled
	}
	return Other
}

const maxSummary = 2000

// summarise gives a notification on one safe line, and its level if it is a log message.
func summarise(method string, raw json.RawMessage) (summary, level string) {
	params, _ := rawjson.AsObject(raw)
	show := func(name string) string { return rawjson.Display(params.Get(name)) }
	joined := func(a, separator, b string) string {
		if a == "" || b == "" {
			return a + b
		}
		return a + separator + b
	}
	switch topicOf(method) {
	case Logging:
		level = show("level")
		summary = "[" + level + "] " + joined(show("logger"), ": ", show("data"))
	case Progress:
		summary = joined(joined(show("progress"), "/", show("total")), " ", show("message"))
	case ListChanged:
		summary = strings.Split(method, "/")[1]
	case Updated:
		summary = show("uri")
	case Cancelled:
		summary = joined("request "+show("requestId"), ": ", show("reason"))
	case TaskChanged:
		summary = joined(show("status"), ": ", show("statusMessage")) + " (" + show("taskId") + ")"
	default:
		summary = strings.TrimPrefix(method, "notifications/")
		if rest := params.Without("_meta"); len(rest) > 0 {
			summary += " " + rawjson.Compact(rest.Raw())
		}
	}
	return plain.Line(plain.Clip(summary, maxSummary)), level
}
