package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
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
	run, shard     string
	tags, skipTags []string
	json           bool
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
			"  mcp-tui-test test tests/ --run login --repeat 100\n  mcp-tui-test test tests/ --tag git --html report.html",
		RunE: f.execute,
	}
	set := command.Flags()
	set.IntVarP(&f.Jobs, "jobs", "j", runtime.GOMAXPROCS(0), "how many runs go side by side")
	set.StringVar(&f.run, "run", "", "run only scenarios whose name or path matches this `regex`")
	set.StringSliceVar(&f.tags, "tag", nil, "run only tests that have one of these `tags`")
	set.StringSliceVar(&f.skipTags, "skip-tag", nil, "leave out tests that have one of these `tags`")
	set.BoolVar(&f.Update, "update", false, "write the snapshots that are missing or differ")
	set.IntVar(&f.Repeat, "repeat", 1, "run each scenario `N` times, to expose flakiness")
	set.IntVar(&f.MaxSessions, "max-sessions", session.DefaultMaxSessions, "most sessions at once in one scenario")
	set.StringVar(&f.shard, "shard", "1/1", "run only part `I/N` of the scenarios, counting from 1")
	set.StringVar(&f.junit, "junit", "", "write a JUnit report to this `file`")
	set.StringVar(&f.html, "html", "", "write a report with every test's trace to this `file`")
	f.addFlag(set)
	set.BoolVar(&f.json, "json", false, "print one JSON report instead of lines")
	set.StringVar(&f.TraceFolder, "traces", tools.DefaultTraces, "the `folder` for failures' HTML traces; empty for none")
	return command
}

func (f *testFlags) execute(command *cobra.Command, paths []string) error {
	f.Environment = os.Environ()
	// On GitHub Actions both streams take commands, and with --json stdout must hold nothing else.
	annotations := scenario.NewAnnotations(command.OutOrStdout(), os.Getenv)
	if f.json {
		annotations = scenario.NewAnnotations(command.ErrOrStderr(), os.Getenv)
	}
	host.SurviveBrokenPipe()
	if err := f.checkReports(); err != nil {
		return err
	}
	cases, err := f.choose(paths)
	if _, ok := errors.AsType[*scenario.Mistake](err); ok {
		annotations.Mistakes(err)
	}
	if err != nil {
		return errors.Join(err, f.writeReports(nil, 0, err))
	}
	// The report of an earlier run must not stand for this one. If it cannot be replaced, that is told at the end.
	_ = f.writeReports(nil, 0, errUnfinished)
	ctx, stop := host.UntilSignal(command.Context())
	defer stop()
	out := command.OutOrStdout()
	if f.json {
		out = io.Discard
	}
	resume := annotations.Suspend()
	console, started := newConsole(out, len(cases)*f.Repeat), time.Now()
	f.Progress, f.KeepTraces = console.progress, f.html != ""
	tallies, runErr := f.Run(ctx, cases)
	elapsed := time.Since(started)
	unused, unusedErr := f.UnusedSnapshots(tallies, f.wholeFolders(paths, tallies))
	runErr = cmp.Or(runErr, unusedErr)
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

// wholeFolders gives the folders of which every scenario has run to its end.
func (f *testFlags) wholeFolders(paths []string, tallies []*scenario.Tally) []string {
	filtered := f.run != "" || len(f.tags)+len(f.skipTags) > 0 || f.shard != "1/1"
	if filtered || scenario.CountVerdicts(tallies)[scenario.Passed] < len(tallies) {
		return nil
	}
	return paths
}

// choose reads and checks everything before anything is launched.
func (f *testFlags) choose(paths []string) ([]scenario.Case, error) {
	shardText, shardsText, _ := strings.Cut(f.shard, "/")
	shard, _ := strconv.Atoi(shardText)
	shards, _ := strconv.Atoi(shardsText)
	filter, err := regexp.Compile(f.run)
	switch {
	case len(paths) == 0:
		return nil, errors.New("give the scenario files or folders to run; see mcp-tui-test test --help")
	case f.Jobs < 1:
		return nil, fmt.Errorf("--jobs is %d, but must be at least 1", f.Jobs)
	case f.MaxSessions < 1:
		return nil, fmt.Errorf("--max-sessions is %d, but must be at least 1", f.MaxSessions)
	case f.Repeat < 1 || f.Repeat > maxRepeat:
		return nil, fmt.Errorf("--repeat is %d, but must be from 1 to %d", f.Repeat, maxRepeat)
	case shard < 1 || shard > shards:
		return nil, fmt.Errorf("--shard is %q, but must be I/N with I from 1 to N, such as 2/4", f.shard)
	case err != nil:
		return nil, fmt.Errorf("--run: %w", err)
	}
	scenarios, err := scenario.Load(paths)
	if err != nil {
		return nil, err
	}
	if len(scenarios) == 0 {
		return nil, fmt.Errorf("no scenario found in %s; a scenario is a .yaml or .yml file with steps", strings.Join(paths, ", "))
	}
	// Machines must agree on the order, however their shells sort a wildcard.
	slices.SortFunc(scenarios, func(a, b *scenario.Scenario) int { return cmp.Compare(a.Path, b.Path) })
	var chosen []scenario.Case
	var problems []error
	var known []string
	matched, all := 0, 0
	for _, file := range scenarios {
		var problem error
		for _, c := range file.Cases() {
			all, known = all+1, append(known, c.Tags...)
			if !filter.MatchString(c.Name) && !filter.MatchString(c.Title()) && !filter.MatchString(c.Path) || !f.takesTags(c.Tags) {
				continue
			}
			if matched++; (matched-1)%shards == shard-1 {
				chosen, problem = append(chosen, c), cmp.Or(problem, c.Check(f.Environment))
			}
		}
		problems = append(problems, problem)
	}
	// A misspelt tag beside a right one would leave tests out unnoticed.
	for _, tag := range f.tags {
		if !slices.Contains(known, tag) {
			slices.Sort(known)
			return nil, fmt.Errorf("no test has the tag %q; the tags are: %s", tag, cmp.Or(strings.Join(slices.Compact(known), ", "), "none"))
		}
	}
	switch {
	case matched == 0 && len(f.tags)+len(f.skipTags) > 0:
		return nil, fmt.Errorf("no scenario found that --run, --tag and --skip-tag all let through, among %d", all)
	case matched == 0:
		return nil, fmt.Errorf("no scenario found whose name or path matches --run %q, among %d", f.run, all)
	}
	return chosen, errors.Join(problems...)
}

func (f *testFlags) takesTags(tags []string) bool {
	has := func(tag string) bool { return slices.Contains(tags, tag) }
	return (len(f.tags) == 0 || slices.ContainsFunc(f.tags, has)) && !slices.ContainsFunc(f.skipTags, has)
}
