package tools

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// logged is embedded in a result that can report a failure without being an error.
type logged struct {
	Logs *string `json:"logs" doc:"After a failure, the last lines of the launch's logs, beside and mock."`
}

func (out *logged) setLogs(logs string) {
	if logs != "" {
		out.Logs = &logs
	}
}

// addLogs puts what went on off the terminal into a failure. A test shows that as part of its Evidence instead.
func (c *call) addLogs(out interface{ common() *status }, result *Result) {
	if result.Held || c.session == nil || c.test != nil || result.ErrorCode == string(fault.InvalidArgument) {
		return
	}
	logs := c.session.Logs()
	// A view has the last output already.
	if !c.wantsView() {
		logs = offScreen(c.session)
	}
	if assertion, ok := out.(interface{ setLogs(string) }); ok && result.Error == "" {
		assertion.setLogs(logs)
	} else if logs != "" && result.Error != "" {
		// The result's error points here.
		result.Error += "\n" + logs
	}
}
