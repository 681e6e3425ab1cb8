package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

// commands returns the subcommands of inspect.
func (s *inspectSettings) commands() []*cobra.Command {
	list := func(kind client.Kind, short string) *cobra.Command {
		return s.leaf("list", short, 0, 0, func(r *inspection, _ []string) error { return r.list(kind) })
	}
	call := s.using(client.Tool, "call NAME [key=value | key:=JSON]...", "Call a tool, and check its result against its output schema")
	call.Flags().BoolVar(&s.asTask, "task", false, "ask for a task although the tool does not require one, and follow it")
	call.Flags().BoolVar(&s.detach, "detach", false, "start a task, print its ID and exit")
	return []*cobra.Command{
		commandGroup("tool", "List, describe and call tools",
			list(client.Tool, "List the tools"),
			s.leaf("describe NAME", "Show a tool's arguments, output and annotations", 1, 1, (*inspection).describe),
			call),
		commandGroup("resource", "List, read and watch resources",
			list(client.Resource, "List the resources and resource templates"),
			s.leaf("read URI", "Read a resource", 1, 1, (*inspection).read),
			s.watchCommand(),
			s.completing(client.Template, "TEMPLATE")),
		commandGroup("prompt", "List and get prompts",
			list(client.Prompt, "List the prompts"),
			s.using(client.Prompt, "get NAME [key=value]...", "Get a prompt"),
			s.completing(client.Prompt, "NAME")),
		s.taskCommands(),
		s.verifyCommand(),
		s.logoutCommand(),
	}
}

const unlimited = -1

func (s *inspectSettings) leaf(use, short string, least, most int, action func(*inspection, []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, RunE: s.connected(action),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < least || (most != unlimited && len(args) > most) {
				return fmt.Errorf("usage: %s", cmd.UseLine())
			}
			return nil
		},
	}
}

func (s *inspectSettings) using(kind client.Kind, use, short string) *cobra.Command {
	var base string
	cmd := s.leaf(use, short, 1, unlimited, func(r *inspection, args []string) error { return r.use(kind, args[0], base, args[1:]) })
	cmd.Flags().StringVar(&base, "args", "{}", "the arguments as one `JSON` object, to which key=value adds")
	return cmd
}

func commandGroup(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.ArbitraryArgs, RunE: needSubcommand}
	cmd.AddCommand(commands...)
	return cmd
}

// needSubcommand is the error for a command that was given none of its subcommands, or a misspelt one.
func needSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if len(args) == 0 {
		return fmt.Errorf("%s needs one of: %s", cmd.CommandPath(), strings.Join(names, ", "))
	}
	return fmt.Errorf("%s has no command %q%s It has %s", cmd.CommandPath(), args[0], cmp.Or(fault.DidYouMean(args[0], names), "."), strings.Join(names, ", "))
}
