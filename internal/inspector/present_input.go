package inspector

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

// Rounds gives a line to each request for input during a call. It is empty if the server asked for nothing.
func Rounds(outcome *client.Outcome) []string {
	var lines []string
	inputs := outcome.Inputs
	for round := 1; round <= outcome.Rounds; round++ {
		asked := false
		for len(inputs) > 0 && inputs[0].Round <= round {
			lines, asked = append(lines, inputLine(inputs[0])), asked || inputs[0].Round > 0
			inputs = inputs[1:]
		}
		switch {
		case asked || outcome.Rounds == 1:
		case round < outcome.Rounds || outcome.Err != nil:
			lines = append(lines, fmt.Sprintf("round %d: no result, and no input asked for", round))
		default:
			lines = append(lines, fmt.Sprintf("round %d: result", round))
		}
	}
	return lines
}

func inputLine(input client.Input) string {
	when := "server request"
	if input.Round > 0 {
		when = fmt.Sprintf("round %d", input.Round)
	}
	var answer string
	switch {
	case input.Err != nil:
		answer = input.Err.Error()
	case input.Elicited != nil:
		answer = ElicitationReply(input.Elicited)
	case input.Sampled != nil:
		for _, content := range objects(input.Sampled.Content) {
			section := block(content)
			answer = Join("; ", answer, section.Heading+": "+plain.Summary(section.Text, 200))
		}
	default:
		answer = plain.Count(len(input.Roots), "root")
	}
	if input.Key != "" {
		input.Method += fmt.Sprintf(" (%s)", input.Key)
	}
	return when + ": " + input.Method + " → " + answer
}

// ElicitationReply gives the action and the names of the fields sent. Their values may be secret.
func ElicitationReply(reply *client.ElicitationReply) string {
	var names []string
	for _, member := range reply.Content {
		names = append(names, member.Name)
	}
	return Join(" with ", string(reply.Action), strings.Join(names, ", "))
}

// TaskText describes a task, a fact to a line.
func TaskText(task *client.Task) string {
	var lines []string
	for _, fact := range [][2]string{{"task", task.ID}, {"tool", task.Tool}, {"status", task.State()}, {"created", task.Created}, {"updated", task.Updated}} {
		if fact[1] != "" {
			lines = append(lines, fmt.Sprintf("%-9s%s", fact[0], plain.Line(fact[1])))
		}
	}
	return strings.Join(lines, "\n")
}

// Host returns the host of a page that a server wants visited, and the reasons to distrust the address.
func Host(address string) (host string, warnings []string) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return "(none)", []string{"this is not the address of a web page"}
	}
	name := strings.ToLower(parsed.Hostname())
	if strings.HasPrefix(name, "xn--") || strings.Contains(name, ".xn--") {
		warnings = append(warnings, "the host is punycode, and may imitate another name")
	}
	if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		warnings = append(warnings, "the host has letters outside ASCII (punycode), and may imitate another name")
	}
	if parsed.User != nil {
		warnings = append(warnings, "the part before @ is not the host")
	}
	if parsed.Scheme != "https" {
		warnings = append(warnings, "the address does not use https")
	}
	return parsed.Host, warnings
}
