package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const maxRepeat = 1_000_000

type testFlags struct {
	scenario.Suite
	testReports
	testChoice
	json, list, watching bool
	watchPaths           []string
	// sources has the scenarios of the last run, and the files that they include.
	sources []string
}

func testCommand() *cobra.Command {
	var f testFlags
	command := &cobra.Command{
		Use:   "test PATH...",
		Short: "Run scenario files",
		Long: "Run scenario files, and those in folders, side by side. A scenario is a list of tool calls in YAML:\n\n" +
			"  version: 2\n  steps:\n    - launch_tui: {command: cat}\n    - send_keys: {keys: \"hello\\n\"}\n    - assert_contains: {text: hello}\n\n" +
			"Exit status: 0 passed, 1 failed, 2 bad usage, a bad file, no scenario found or a report not written, 130 interrupted.",
		Example: "  mcp-tui-test test examples/hello.yaml\n  mcp-tui-test test tests/ --shard 1/4 --junit report.xml\n" +
			"  mcp-tui-test test tests/ --run login --repeat 100\n  mcp-tui-test test tests/ --tag git --html report.html\n" +
			"  mcp-tui-test test tests/ --watch-path ./my-app --last-failed --fail-fast",
		RunE: f.execute,
	}
	set := command.Flags()
	set.IntVarP(&f.Jobs, "jobs", "j", runtime.GOMAXPROCS(0), "how many runs go side by side")
	f.addChoiceFlags(set)
	set.BoolVar(&f.Update, "update", false, "write the snapshots that are missing or differ")
	set.IntVar(&f.Repeat, "repeat", 1, "run each scenario `N` times, to expose flakiness")
	set.IntVar(&f.MaxSessions, "max-sessions", session.DefaultMaxSessions, "most sessions at once in one scenario")
	set.BoolVar(&f.FailFast, "fail-fast", false, "start no further test once one has failed")
	set.BoolVar(&f.list, "list", false, "print the tests that would run, and run none")
	set.BoolVar(&f.watching, "watch", false, "run again whenever a scenario, a snapshot or a file in PATH changes")
	set.StringArrayVar(&f.watchPaths, "watch-path", nil, "like --watch, and also for this `path`, such as the program; may be repeated")
	set.StringVar(&f.junit, "junit", "", "write a JUnit report to this `file`")
	set.StringVar(&f.html, "html", "", "write a report with every test's trace to this `file`")
	f.addFlag(set)
	set.BoolVar(&f.json, "json", false, "print one JSON report instead of lines")
	set.StringVar(&f.TraceFolder, "traces", tools.DefaultTraces, "the `folder` for failures' HTML traces; empty for none")
	command.MarkFlagsMutuallyExclusive("list", "watch")
	command.MarkFlagsMutuallyExclusive("list", "watch-path")
	return command
}

func (f *testFlags) execute(command *cobra.Command, paths []string) error {
	f.Environment = os.Environ()
	host.SurviveBrokenPipe()
	if f.list {
		cases, _, err := f.chooseCases(command, paths)
		if err != nil {
			return err
		}
		return listTests(command, cases, f.json)
	}
	if err := f.checkReports(); err != nil {
		return err
	}
	ctx, stop := host.UntilSignal(command.Context())
	defer stop()
	// Bad usage would not be mended by a change.
	if (f.watching || len(f.watchPaths) > 0) && f.checkUsage(paths) == nil {
		return f.watch(ctx, command, paths)
	}
	return f.runOnce(ctx, command, paths)
}

// runOnce reads and checks everything before anything is launched.
func (f *testFlags) runOnce(ctx context.Context, command *cobra.Command, paths []string) error {
	// On GitHub Actions both streams take commands, and with --json stdout must hold nothing else.
	annotations := scenario.NewAnnotations(command.OutOrStdout(), os.Getenv)
	if f.json {
		annotations = scenario.NewAnnotations(command.ErrOrStderr(), os.Getenv)
	}
	cases, all, err := f.chooseCases(command, paths)
	if err == nil {
		f.sources, err = scenario.SourcesOf(cases), checkEnvironment(cases, f.Environment)
	}
	if _, ok := errors.AsType[*scenario.Mistake](err); ok {
		annotations.Mistakes(err)
	}
	if err != nil {
		return errors.Join(err, f.writeReports(nil, 0, err))
	}
	// The report of an earlier run must not stand for this one. If it cannot be replaced, that is told at the end.
	_ = f.writeReports(nil, 0, errUnfinished)
	out := command.OutOrStdout()
	if f.json {
		out = io.Discard
	}
	resume := annotations.Suspend()
	console, started := newConsole(out, len(cases)*f.Repeat), time.Now()
	f.Progress, f.KeepTraces = console.progress, f.html != ""
	tallies, runErr := f.Run(ctx, cases)
	elapsed := time.Since(started)
	var unused []string
	if scenario.CountVerdicts(tallies)[scenario.Passed] == all && runErr == nil {
		unused, runErr = f.UnusedSnapshots(tallies, paths)
	}
	if f.TraceFolder != "" {
		// A folder that cannot be written has been told of, with the failure's trace.
		_ = scenario.NoteFailures(f.TraceFolder, tallies)
	}
	console.finish(tallies, unused, elapsed)
	if err = console.out.err; f.json {
		err = scenario.WriteJSON(command.OutOrStdout(), tallies, unused, elapsed)
	}
	resume()
	annotations.Results(tallies)
	trouble := runErr
	if ctx.Err() != nil {
		trouble = nil
	}
	err = errors.Join(err, f.writeReports(tallies, elapsed, trouble))
	switch {
	case err == nil && ctx.Err() != nil:
		return exitInterrupted
	case err == nil && runErr == nil && scenario.CountVerdicts(tallies)[scenario.Failed] > 0:
		return exitFailed
	}
	if err = cmp.Or(err, runErr); err != nil && f.json {
		// The report is the one JSON document.
		complain(command, err.Error())
		return exitTrouble
	}
	return err
}

func (f *testFlags) checkUsage(paths []string) error {
	switch {
	case len(paths) == 0:
		return errors.New("give the scenario files or folders to run; see mcp-tui-test test --help")
	case f.Jobs < 1:
		return fmt.Errorf("--jobs is %d, but must be at least 1", f.Jobs)
	case f.MaxSessions < 1:
		return fmt.Errorf("--max-sessions is %d, but must be at least 1", f.MaxSessions)
	case f.Repeat < 1 || f.Repeat > maxRepeat:
		return fmt.Errorf("--repeat is %d, but must be from 1 to %d", f.Repeat, maxRepeat)
	}
	return f.checkChoice()
}

// chooseCases also counts all tests, chosen or not.
func (f *testFlags) chooseCases(command *cobra.Command, paths []string) (cases []scenario.Case, all int, err error) {
	if err := f.checkUsage(paths); err != nil {
		return nil, 0, err
	}
	if cases, all, err = f.choose(paths); err == nil && f.lastFailed {
		cases, err = keepFailed(command, cases, f.TraceFolder)
	}
	return cases, all, err
}
