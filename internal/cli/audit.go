package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/audit"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
)

const auditHelp = `Find a program's ordinary faults with no test written. It follows --press or a scenario's steps several times,
and sends no other key but Ctrl+C. The checks are:

  contrast         text that is hard to read on a dark or a light theme
  no_color         colour although NO_COLOR=1
  small_size       a crash or a hang at sizes down to 1x1
  resize           a damaged picture after shrinking and growing back
  restore          a terminal left broken after quitting, Ctrl+C or SIGTERM
  flicker          the whole screen erased for a small change
  idle             spinning, or drawing the same screen, while nothing happens
  hangup           a process that spins or lives on after the terminal has closed
  silent_terminal  a wait for the answer to a query, where none comes
  late_reply       a late answer that is shown as text, or acts as keys
  repeated_output  lines printed again at each resize

A command runs in a scratch folder, which is no sandbox.

Exit status: 0 no finding, 1 findings, 2 it could not run, 130 interrupted.`

type auditFlags struct {
	audit.Audit
	outputs
	press, quit, skip []string
	clock, html, out  string
	json              bool
}

func auditCommand() *cobra.Command {
	var f auditFlags
	command := &cobra.Command{
		Use: "audit [flags] -- COMMAND [ARGUMENT...] | SCENARIO", Short: "Find a program's ordinary faults, with no test written", Long: auditHelp,
		Example: "  mcp-tui-test audit --press down,enter,esc --quit q -- ./my-app\n  mcp-tui-test audit --html audit.html --out findings tests/tour.yaml",
		RunE:    f.execute,
	}
	set := command.Flags()
	set.StringArrayVar(&f.press, "press", nil, "the `keys` that lead through the program's screens, separated by commas")
	set.StringArrayVar(&f.quit, "quit", nil, "the `keys` that then end it")
	set.StringSliceVar(&f.skip, "skip", nil, "the `checks` to leave out, separated by commas")
	set.Float64Var(&f.MinContrast, "min-contrast", 3, "the least contrast of text, as a WCAG `ratio`")
	set.StringVar(&f.html, "html", "", "write a page with pictures to this `file`")
	set.StringVar(&f.out, "out", "", "write a scenario for each finding to this `folder`")
	f.addFlag(set)
	set.BoolVar(&f.json, "json", false, "print one JSON report instead of text")
	addClockFlag(set, &f.clock)
	return command
}

func (f *auditFlags) check() error {
	var known []string
	for _, check := range audit.Checks() {
		known = append(known, string(check))
	}
	for _, name := range f.skip {
		if f.Skip = append(f.Skip, audit.Check(name)); !slices.Contains(known, name) {
			return fmt.Errorf("--skip: there is no check %q%s The checks are %s", name, cmp.Or(fault.DidYouMean(name, known), "."), strings.Join(known, ", "))
		}
	}
	if _, err := input.ParseKeys(splitKeys(slices.Concat(f.press, f.quit))); err != nil {
		return fmt.Errorf("--press and --quit take key names: %w", err)
	}
	if !(f.MinContrast > 1 && f.MinContrast <= 21) {
		return fmt.Errorf("--min-contrast is %v, but must be above 1 and at most 21", f.MinContrast)
	}
	return cmp.Or(f.checkOutput(f.html, files.AuditReport), checkClock(f.clock))
}

func (f *auditFlags) routes(words []string, isCommand bool) (routes []audit.Route, err error) {
	switch extension := filepath.Ext(strings.Join(words, "")); {
	case len(words) == 0:
		return nil, errors.New("give the command to audit after --, or a scenario file; see mcp-tui-test audit --help")
	case isCommand || extension != ".yaml" && extension != ".yml":
		return []audit.Route{audit.RouteOfKeys(words, f.clock, splitKeys(f.press), splitKeys(f.quit), f.out)}, nil
	case len(f.press)+len(f.quit) > 0:
		return nil, errors.New("--press and --quit go with a command; a scenario has its own steps")
	}
	scenarios, err := scenario.Load(words)
	for _, file := range scenarios {
		for _, c := range file.Cases() {
			route, routeErr := audit.RouteOfCase(c, f.clock)
			routes, err = append(routes, route), cmp.Or(err, routeErr)
		}
	}
	return routes, err
}

func (f *auditFlags) execute(command *cobra.Command, words []string) error {
	if err := f.check(); err != nil {
		return err
	}
	// The command names its files from there.
	if f.out != "" {
		if err := os.MkdirAll(f.out, 0o777); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	routes, err := f.routes(words, command.ArgsLenAtDash() >= 0)
	if err != nil {
		return err
	}
	ctx, stop := host.UntilSignal(command.Context())
	defer stop()
	progress := newStatusLine(command.ErrOrStderr())
	progress.Print("", "launching")
	f.Progress = func(route string, check audit.Check) {
		progress.Print("", fmt.Sprintf("checking %s in %s", check, plain.Line(route)))
	}
	report, err := f.Run(ctx, routes)
	if progress.Print("", ""); ctx.Err() != nil {
		return exitInterrupted
	} else if err != nil {
		return err
	}
	return f.conclude(command, strings.Join(words, " "), report)
}
