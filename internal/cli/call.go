package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// callCommand has its subcommands only after addTools. Building the table would slow each send and output by a millisecond.
func callCommand() (command *cobra.Command, addTools func()) {
	command = &cobra.Command{
		Use: "call TOOL", Short: "Call any tool, with its arguments as flags",
		Long: "Call any tool on the shared sessions, with its arguments as flags. See call TOOL --help.\n" +
			"It exits with 1 if an assertion or a wait did not hold.",
		Example:            "  mcp-tui-test call resize --session-id $id --width 120 --height 40\n  mcp-tui-test call wait_for --exit --timeout 30",
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			if !command.HasSubCommands() {
				addTools()
				return command.Root().Execute()
			}
			var names []string
			for _, tool := range tools.Full().Tools {
				names = append(names, tool.Name)
			}
			if len(args) == 0 {
				return fmt.Errorf("name a tool: %s", strings.Join(names, ", "))
			}
			return fmt.Errorf("there is no tool %q%s See %s --help", args[0], cmp.Or(fault.DidYouMean(args[0], names), "."), command.CommandPath())
		},
	}
	passJSONOn(command)
	addTools = sync.OnceFunc(func() {
		command.DisableFlagParsing = false
		for _, tool := range tools.Full().Tools {
			command.AddCommand(toolCommand(tool))
		}
	})
	return command, addTools
}

func toolCommand(tool *tools.Tool) *cobra.Command {
	command := &cobra.Command{
		Use: tool.Name, Short: tool.Title, Long: tool.Description, ValidArgsFunction: cobra.NoFileCompletions,
	}
	if dashed := flagName(tool.Name); dashed != tool.Name {
		command.Aliases = []string{dashed}
	}
	arguments, r := addToolFlags(command, tool), newRemote(command)
	var imagePath *string
	var image outputs
	if len(tool.Results) == 0 {
		imagePath = command.Flags().StringP("output", "o", "", "write the image to this `file` (default stdout)")
		image.addFlag(command.Flags())
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		call, err := arguments.call(args)
		if err != nil {
			return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
		}
		if imagePath != nil && *imagePath == "" && (r.json || term.IsTerminal(int(os.Stdout.Fd()))) {
			return errors.New("the result is a PNG image; give --output FILE, or redirect stdout and leave out --json")
		}
		result, err := r.call(call)
		switch {
		case err != nil:
			return err
		case result.PNG == nil:
			return r.report(result, func(wire.Fields) { r.println(describeFields(result.JSON, "success", "error", "error_code")) })
		case *imagePath == "":
			_, err = os.Stdout.Write(files.PNG.Stamped(result.PNG))
			return err
		}
		if err := image.writeOutput(*imagePath, files.PNG, result.PNG); err != nil {
			return err
		}
		return r.report(result, nil)
	}
	return command
}

// describeFields shows a JSON object for a person, in its own order and without what is null.
func describeFields(object json.RawMessage, omit ...string) string {
	out := new(strings.Builder)
	for _, field := range rawjson.ObjectOf(object) {
		name, text := field.Name, string(field.Value)
		if text == "null" || slices.Contains(omit, name) {
			continue
		}
		if json.Unmarshal(field.Value, &text) == nil && strings.Contains(text, "\n") {
			fmt.Fprintf(out, "%s:\n  %s\n", name, strings.ReplaceAll(text, "\n", "\n  "))
		} else {
			fmt.Fprintf(out, "%s: %s\n", name, text)
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}
