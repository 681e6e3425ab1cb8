package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/explore"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
)

const defaultDuration = time.Minute

const exploreHelp = `Look for crashes with no test written. It sends keys, text, clicks and resizes, each as soon as the
program has settled, and prefers those that led to new screens. It stops at the first of:

  - death by a signal, or an exit status that is not just that of being cancelled
  - a hang: the program stops answering its input
  - a stack trace of Python, Go, Rust or Node, even if the program goes on
  - a terminal that is not restored after a normal exit

It then shrinks the inputs, tries them on the real clock, and writes a scenario file that fails
until the bug is fixed.

THIS IS NO SANDBOX. Random keys can delete files, run commands and send messages, with all your
rights. The program gets a scratch folder as its working folder and HOME, and nothing keeps it there.
Files that the command names are the real ones. Narrow the input with --keys and --no-mouse, and
explore anything that can do harm inside a container.

Exit status: 0 nothing found, 1 a finding, 2 bad usage or a program that cannot be explored, 130 interrupted.`

type exploreFlags struct {
	explore.Config
	outputs
	keys []string
	out  string
}

func exploreCommand() *cobra.Command {
	f := exploreFlags{Config: explore.Config{Hang: 5 * time.Second, ShrinkTime: 2 * time.Minute}}
	command := &cobra.Command{
		Use:   "explore [flags] -- COMMAND [ARGUMENT...]",
		Short: "Look for crashes by sending a program random input",
		Long:  exploreHelp,
		Example: "  mcp-tui-test explore -- ./my-app\n" +
			"  mcp-tui-test explore --keys up,down,enter,esc,tab --duration 5m --out crash.yaml -- python3 app.py",
		RunE: f.execute,
	}
	set := command.Flags()
	set.SetInterspersed(false)
	set.Uint64Var(&f.Seed, "seed", 0, "repeat the inputs of an earlier run (default random)")
	set.IntVar(&f.Steps, "steps", 0, "stop after this many inputs")
	set.Var((*durationFlag)(&f.Duration), "duration", "stop after this long, such as 90 or 5m (default 1m, unless --steps is given)")
	set.StringVar(&f.out, "out", "", "the scenario `file` to write for a finding (default explore-SEED.yaml)")
	f.addFlag(set)
	set.StringArrayVar(&f.keys, "keys", nil, "press only these `keys`, separated by commas, and type only --text")
	set.StringArrayVar(&f.Texts, "text", nil, "`text` to type, instead of the built-in awkward texts; may be repeated")
	set.BoolVar(&f.NoMouse, "no-mouse", false, "do not click or scroll")
	set.BoolVar(&f.NoResize, "no-resize", false, "do not resize the terminal")
	addClockFlag(set, &f.Clock)
	set.IntSliceVar(&f.AllowedExits, "allow-exit", nil, "exit `codes` that are normal, besides 0")
	set.Var((*durationFlag)(&f.Hang), "hang", "how long the program may stay busy")
	set.Var((*durationFlag)(&f.ShrinkTime), "shrink-time", "how long to spend on shrinking a finding")
	return command
}

// durationFlag is a flag that takes seconds, as the tools do, or a time with its unit.
type durationFlag time.Duration

func (d *durationFlag) Type() string { return "time" }

func (d *durationFlag) String() string {
	if *d == 0 {
		return ""
	}
	return strings.Replace(time.Duration(*d).String(), "m0s", "m", 1)
}

func (d *durationFlag) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("give a positive time, such as 90, 1.5s or 5m")
	}
	*d = durationFlag(parsed)
	return nil
}

// complete checks the flags and fills in the defaults.
func (f *exploreFlags) complete(given func(flag string) bool, words []string) error {
	f.Command = words
	f.Keys = splitKeys(f.keys)
	if !given("seed") {
		f.Seed = rand.Uint64N(1_000_000)
	}
	if !given("steps") && !given("duration") {
		f.Duration = defaultDuration
	}
	if f.out == "" {
		f.out = fmt.Sprintf("explore-%d.yaml", f.Seed)
	}
	folder, folderErr := os.Stat(filepath.Dir(f.out))
	out, outErr := os.Stat(f.out)
	switch {
	case len(words) == 0:
		return errors.New("give the command to explore, after --; see mcp-tui-test explore --help")
	case given("steps") && f.Steps < 1:
		return fmt.Errorf("--steps is %d, but must be at least 1", f.Steps)
	case given("keys") && len(f.Keys) == 0:
		return errors.New("--keys is empty; give key names, such as up,down,enter,q")
	case f.Hang < time.Second:
		return errors.New("--hang must be at least 1s")
	case folderErr != nil || !folder.IsDir() || outErr == nil && out.IsDir():
		return fmt.Errorf("--out is %q, but must name a file in a folder that exists", f.out)
	}
	return cmp.Or(f.checkOutput(f.out, files.Scenario), checkClock(f.Clock), f.Check())
}

func (f *exploreFlags) execute(command *cobra.Command, words []string) error {
	if err := f.complete(command.Flags().Changed, words); err != nil {
		return err
	}
	ctx, stop := host.UntilSignal(command.Context())
	defer stop()
	out := newStatusLine(command.OutOrStdout())
	say(out, "exploring with --seed %d\n", f.Seed)
	result, err := f.Search(ctx, searchWatcher{out})
	summary := fmt.Sprintf("%s, %.1f s", result.Progress, result.Took.Seconds())
	switch {
	case result.Found != nil:
		say(out, "FOUND: the program %s (%s)\n", result.Found.Description(), summary)
		return f.reportFinding(ctx, out, result)
	case ctx.Err() != nil:
		say(out, "interrupted, with nothing found in %s\n", summary)
		return exitInterrupted
	case err != nil:
		out.Print("", "")
		return err
	}
	say(out, "nothing found in %s\n", summary)
	return nil
}

// searchWatcher shows how a search goes.
type searchWatcher struct{ out *statusLine }

func (w searchWatcher) Stepped(progress explore.Progress) { w.out.Show(progress.String()) }

func (w searchWatcher) Shrunk(inputs int) { w.out.Show("shrinking: " + plain.Count(inputs, "input")) }

func (w searchWatcher) Dismissed(finding *explore.Finding) {
	say(w.out, "the program %s on the virtual clock, but not on the real one; going on with the real clock\n", finding.Description())
}

// reportFinding writes what it has also when the shrinking was interrupted.
func (f *exploreFlags) reportFinding(ctx context.Context, out *statusLine, result explore.Result) error {
	found, finding, doubt := result.Found, result.Shrunk, ""
	if !result.Minimal {
		doubt = ", which may not be the fewest"
	}
	say(out, "shrunk from %s to %d%s\n", plain.Count(len(found.Inputs()), "input"), len(finding.Inputs()), doubt)
	const maxListed = 30
	for _, input := range finding.Inputs()[:min(len(finding.Inputs()), maxListed)] {
		say(out, "    %.100s\n", input)
	}
	say(out, "%s\n", finding.Evidence())

	if len(finding.Inputs()) == 0 {
		say(out, "it needs no input for that; check that it can run from an empty folder, with an empty HOME\n")
	}

	content := f.Scenario(finding, f.out)
	if err := f.writeOutput(f.out, files.Scenario, content); err != nil {
		return fmt.Errorf("%w; the scenario was:\n%s", err, content)
	}
	say(out, "replay it with: mcp-tui-test test %s\n", shell.Quote(f.out))
	written, err := scenario.Parse(f.out, string(content))
	if err != nil {
		return err
	}
	if outcome, err := written.Cases()[0].Run(ctx, scenario.Options{Environment: os.Environ()}); err == nil && outcome.Failure == nil {
		say(out, "the scenario passed when it was tried, so the fault depends on timing or chance; replay it with --repeat\n")
	}
	return exitFailed
}
