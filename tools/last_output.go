package tools

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// lastWords is embedded in a result that says how a program ended.
type lastWords struct {
	LastOutput *string `json:"last_output" doc:"After a crash or an exit code other than 0, the first 4 KiB of the plain output since the last input."`
}

func (out *lastWords) setLastOutput(output string) {
	if output != "" {
		out.LastOutput = &output
	}
}

func (c *call) addLastOutput(out any) {
	if result, tells := out.(interface{ setLastOutput(string) }); tells && c.session != nil {
		result.setLastOutput(c.session.LastOutput())
	}
}

// offScreen is what explains a failure besides the screen: how a program that has failed came to its end, and the logs.
func offScreen(s *session.Session) string {
	return strings.Trim(s.UnseenLastOutput()+"\n"+s.Logs(), "\n")
}
