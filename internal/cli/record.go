package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// recorder is the state of the record command. It needs no daemon: the session is this process's own.
type recorder struct {
	out, size, snapshotName, stopName string
	force, isolate                    bool

	snapshotKey, stopKey input.Key
	sessions             *session.Manager
	session              *session.Session
	// problems are told once the terminal is the person's again.
	problems  []error
	snapshots int
}

func recordCommand() *cobra.Command {
	var r recorder
	command := &cobra.Command{
		Use: "record --out FILE -- COMMAND", Short: "Use a program by hand, and get a scenario that repeats it", Args: takes(1, -1),
		Long: "Run a program in this terminal, and write what you do as a scenario for mcp-tui-test test: your keys and clicks,\n" +
			"checks of what appeared before each, and how the program ended. Passwords are left out.\n\n" +
			"Exit status: 0 if the file was written, whatever became of the program, and otherwise 2.",
		Example: "  mcp-tui-test record --out tests/edit.yaml -- vim notes.txt\n  mcp-tui-test record --out menu.yaml --size 80x24 -- ./my-app",
		RunE:    r.execute,
	}
	set := command.Flags()
	set.SetInterspersed(false)
	set.StringVarP(&r.out, "out", "o", "", "the scenario `file` to write")
	set.BoolVar(&r.force, "force", false, "replace the file even if it is no earlier recording, and its snapshots")
	set.BoolVar(&r.isolate, "isolate", false, "give the program an empty home folder, now and in each replay")
	set.StringVar(&r.size, "size", "", "the program's `WIDTHxHEIGHT` (default this terminal's)")
	set.StringVar(&r.snapshotName, "snapshot-key", `ctrl+\`, "the `key` that adds a snapshot of the screen")
	set.StringVar(&r.stopName, "stop-key", "ctrl+]", "the `key` that ends the recording while the program runs")
	return command
}

func (r *recorder) execute(command *cobra.Command, args []string) error {
	spec, err := r.prepare(commandLine(args))
	if err != nil {
		return err
	}
	if r.isolate {
		// The folder stays, so that the command's relative paths work.
		err = spec.Isolate(true)
		defer spec.RemoveScratch()
	}
	if err != nil {
		return err
	}
	r.sessions = session.NewManager(session.Config{})
	defer r.sessions.Shutdown()
	// There is no waiting for the program to settle, as launch_tui would: the person watches it start.
	if r.session, _, err = r.sessions.Launch(spec); err != nil {
		return errors.New(fault.Vocabulary{}.Explain(err))
	}
	launch := calls.LaunchTUI{Command: spec.Command, Dimensions: fmt.Sprintf("%dx%d", spec.Width, spec.Height), Isolate: r.isolate}
	r.session.RecordCall(record.Call{Tool: launch.Tool(), Arguments: rawjson.Encode(launch)})
	go r.session.WatchForContact()
	complain(command, "recording until the program ends; "+r.keyHelp())
	if err := r.attend(command.Context()); err != nil {
		return err
	}
	r.session.NoteLook()
	for _, problem := range r.problems {
		complain(command, problem.Error())
	}
	exported, err := calls.ExportSession{Path: r.out, Format: "scenario", Overwrite: r.force}.Do(command.Context(), r.call)
	if err != nil {
		return err
	}
	for _, dropped := range exported.Dropped {
		complain(command, "left out: "+dropped)
	}
	complain(command, fmt.Sprintf("wrote %s; run it with: %s test %s", r.out, version.Name, shell.Quote(r.out)))
	if len(exported.Variables) > 0 {
		complain(command, "it has no secrets, and takes them from these variables: "+strings.Join(exported.Variables, ", "))
	}
	return nil
}

func (r *recorder) keyHelp() string {
	return fmt.Sprintf("%s adds a snapshot, %s stops", r.snapshotKey, r.stopKey)
}

// prepare finds all that would lose the recording, before the person has spent time on it.
func (r *recorder) prepare(command string) (spec session.Spec, err error) {
	if r.snapshotKey, err = reservedKey("--snapshot-key", r.snapshotName); err != nil {
		return spec, err
	}
	if r.stopKey, err = reservedKey("--stop-key", r.stopName); err != nil {
		return spec, err
	}
	spec, terminal := session.NewSpec(command), terminalSize()
	spec.Width, spec.Height = min(terminal.Width, screen.MaxWidth), min(terminal.Height, screen.MaxHeight)
	taken := files.Output{Path: r.out, Kind: files.Scenario, Overwrite: r.force}.Check()
	switch _, sizeErr := fmt.Sscanf(strings.ToLower(r.size)+"\n", "%dx%d\n", &spec.Width, &spec.Height); {
	case r.out == "":
		return spec, errors.New("give the file to write, as in --out tests/first.yaml")
	case r.snapshotKey == r.stopKey:
		return spec, errors.New("--snapshot-key and --stop-key are the same; give each its own")
	case r.size != "" && (sizeErr != nil || spec.Width < 1 || spec.Height < 1):
		return spec, fmt.Errorf("--size is %q, but must be WIDTHxHEIGHT, such as 80x24", r.size)
	case taken != nil:
		return spec, fmt.Errorf("%w; give another --out, or --force to replace it", taken)
	case checkTerminal() != nil:
		return spec, errors.New("stdin and stdout must be a terminal, since a person uses the program there")
	case spec.Width > terminal.Width || spec.Height > terminal.Height:
		return spec, fmt.Errorf("--size is %s, but this terminal is only %dx%d", r.size, terminal.Width, terminal.Height)
	}
	if err := os.MkdirAll(filepath.Dir(r.out), 0o777); err != nil {
		return spec, err
	}
	return spec, files.CheckWrite(r.out)
}

// reservedKey gives a key as it is decoded from a plain terminal, where several names send the same.
func reservedKey(flag, name string) (input.Key, error) {
	key, err := input.ParseKey(name)
	if err != nil {
		return key, fmt.Errorf("%s: %w", flag, err)
	}
	events, _ := input.Decode(key.Encode(screen.Modes{}), screen.Modes{})
	if len(events) != 1 || events[0].Kind != input.Pressed || events[0].Key != key || slices.Contains([]string{"enter", "esc", "tab", "backspace"}, key.String()) {
		return key, fmt.Errorf("%s: %q would also be found in ordinary input; use a key such as ctrl+g or f12", flag, name)
	}
	return key, nil
}

func (r *recorder) call(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error) {
	result, err := tools.Full().Tool(tool).Call(ctx, r.sessions, tools.Request{Arguments: arguments})
	return result.JSON, err
}

// takeSnapshot says what came of it.
func (r *recorder) takeSnapshot(ctx context.Context) string {
	var path string
	for taken := true; taken; {
		r.snapshots++
		path = filepath.Join(filepath.Dir(r.out), "snapshots", fmt.Sprintf("%s-%d.snap", scenariofile.NameFor(r.out), r.snapshots))
		_, err := os.Lstat(path)
		taken = err == nil && !r.force
	}
	r.session.NoteLook()
	// Without styles, a snapshot would not show which item is selected.
	if _, err := (calls.AssertSnapshot{Path: path, Styles: true, Update: true}).Do(ctx, r.call); err != nil {
		r.problems = append(r.problems, fmt.Errorf("a snapshot was not added: %w", err))
		return "the snapshot failed"
	}
	return fmt.Sprintf("added snapshot %d", r.snapshots)
}
