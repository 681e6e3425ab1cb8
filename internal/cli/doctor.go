package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

type health string

const (
	healthy health = "ok"
	// limited means that tests work, within a limit that the user should know.
	limited health = "limited"
	broken  health = "failed"
)

// diagnosis is what one check found.
type diagnosis struct {
	Name   string `json:"name"`
	Status health `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy"`
}

// checkup is what the checks work with. It keeps the first failure of a call, after which calls do nothing.
type checkup struct {
	ctx      context.Context
	sessions *session.Manager
	err      error
}

func (c *checkup) call(tool string, arguments ...rawjson.Member) rawjson.Object {
	if c.err != nil {
		return nil
	}
	ctx := fault.WithVocabulary(c.ctx, fault.Vocabulary{Tools: map[string]string{}, Arguments: map[string]string{}, Screen: "the screen"})
	var result tools.Result
	if result, c.err = tools.Full().Tool(tool).Call(ctx, c.sessions, tools.Request{Arguments: rawjson.Object(arguments).Raw()}); result.Error != "" {
		c.err = errors.New(result.Error)
	}
	return rawjson.ObjectOf(result.JSON)
}

// launch runs a script, and returns once it has printed "ready".
func (c *checkup) launch(script string, arguments ...rawjson.Member) rawjson.Object {
	launched := c.call("launch_tui", append(arguments, rawjson.NewMember("command", script))...)
	c.expect("ready")
	return launched
}

func (c *checkup) expect(pattern string) (groups []string) {
	return rawjson.Get[[]string](c.call("expect_text", rawjson.NewMember("pattern", pattern)), "groups")
}

type doctorCheck struct {
	name string
	run  func(*checkup) diagnosis
	// remedy is for a call that fails.
	remedy string
}

func (check doctorCheck) diagnose(ctx context.Context, config session.Config) diagnosis {
	c := &checkup{ctx: ctx, sessions: session.NewManager(config)}
	defer c.sessions.Shutdown()
	found := check.run(c)
	if c.err != nil {
		found = diagnosis{Status: broken, Detail: c.err.Error(), Remedy: check.remedy}
	}
	found.Name = check.name
	return found
}

func doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "doctor", Short: "Try what depends on this machine, and say what works", Args: takes(0, 0), ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Try a launch, settling, teardown, the virtual clock, fonts and a daemon of its own on this machine.\n\n" +
			"Each is ok, limited or failed. The exit status is 1 if any failed.",
	}
	asJSON := command.Flags().Bool("json", false, "print one JSON report instead of lines")
	command.RunE = func(command *cobra.Command, _ []string) error {
		// The checks see what a server would, with the same variables.
		_, config, err := addServerSettings(new(cobra.Command).Flags()).apply()
		if err != nil {
			return err
		}
		ctx, stop := host.UntilSignal(command.Context())
		defer stop()
		host.SurviveBrokenPipe()
		say := func(format string, args ...any) {
			if !*asJSON {
				fmt.Fprintf(command.OutOrStdout(), format, args...)
			}
		}
		say("%s %s on %s/%s\n", version.Name, version.String(), runtime.GOOS, runtime.GOARCH)
		var found []diagnosis
		for _, check := range doctorChecks {
			d := check.diagnose(ctx, config)
			if ctx.Err() != nil {
				return exitInterrupted
			}
			found = append(found, d)
			if say("%-8s%-15s%s\n", d.Status, d.Name, plain.Line(d.Detail)); d.Remedy != "" {
				say("%23s%s\n", "", d.Remedy)
			}
			// Every other check needs the first, a launch.
			if found[0].Status == broken {
				break
			}
		}
		if *asJSON {
			report := rawjson.Object{rawjson.NewMember("version", version.String()), rawjson.NewMember("checks", found)}
			fmt.Fprintln(command.OutOrStdout(), rawjson.Indent(report.Raw()))
		}
		if slices.ContainsFunc(found, func(d diagnosis) bool { return d.Status == broken }) {
			return exitFailed
		}
		return nil
	}
	return command
}
