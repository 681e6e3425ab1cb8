package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// routesFlag is a file of routes, which is read when the flag is given.
type routesFlag struct{ routes *json.RawMessage }

func (routesFlag) String() string { return "" }
func (routesFlag) Type() string   { return "file" }

func (f routesFlag) Set(path string) (err error) {
	*f.routes, err = scenario.ReadRoutes(path)
	return err
}

// addServerFlags adds to create what runs beside the program.
func addServerFlags(command *cobra.Command, launch *wire.Launch) {
	flags := command.Flags()
	flags.StringArrayVar(&launch.Beside, "beside", nil,
		"start this `command` first, off the terminal and on the same clock; may be repeated")
	flags.Var(routesFlag{&launch.Mock.Routes}, "mock", "serve the routes in this YAML or JSON `file` at $MOCK_URL")
	flags.StringArrayVar(&launch.Logs, "log", nil,
		"show the new lines of this `file` in failures and traces; may be repeated")
}

func mockCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "mock [ID]", Short: "List the requests that a session's mock has had",
		Args: takesID(0, 1), ValidArgsFunction: completeID,
		Long: "List the requests that the mock of create --mock has had. --json adds their headers and whole bodies.",
	}
	r, arguments := newRemote(command), wire.Mock{}
	command.Flags().Var(routesFlag{&arguments.Routes}, "routes",
		"also replace the routes with those in this YAML or JSON `file`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		result, err := r.call(wire.NewCall(calls.MockHTTPTool, optionalID(args), arguments))
		if err != nil {
			return err
		}
		requests := calls.Decode[calls.MockHTTPResult](result.JSON).Requests
		return r.report(result, func(wire.Fields) { r.printRequests(requests) })
	}
	return command
}

func (r *remote) printRequests(requests []calls.MockRequest) {
	const shownBytes = 60
	table := tabwriter.NewWriter(r.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "METHOD\tPATH\tSTATUS\tSTATE\tBODY")
	for _, request := range requests {
		status := "-"
		if request.Status != 0 {
			status = strconv.Itoa(request.Status)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", plain.Line(request.Method), plain.Line(request.Path),
			status, request.State, plain.Summary(request.Body, shownBytes))
	}
	// A failure shows when r.out is flushed.
	_ = table.Flush()
}
