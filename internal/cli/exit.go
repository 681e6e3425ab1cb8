package cli

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
)

// exitStatus is returned by a command that has already said all there is to say.
// Any other error is printed, and ends the process with exitTrouble.
type exitStatus int

const (
	// exitFailed means that the command ran, and what it checked did not hold.
	exitFailed exitStatus = 1
	// exitTrouble means bad usage, or that the command could not do its work.
	exitTrouble exitStatus = 2
	// exitInterrupted is the status after Ctrl+C, as shells report it.
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// failure is an error that is printed, and has another status than exitTrouble.
type failure struct {
	error
	status exitStatus
}

func (f *failure) Unwrap() error { return f.error }

// jsonFailure has the fields that every tool's failure has.
type jsonFailure struct {
	Success   bool       `json:"success"`
	Error     string     `json:"error"`
	ErrorCode fault.Code `json:"error_code"`
}

// asJSON gives a command's failure for --json. What is not known to be about files or the daemon is about the usage.
func asJSON(err error) string {
	code := fault.CodeOf(err)
	_, aboutFile := errors.AsType[*fs.PathError](err)
	switch {
	case code != fault.Internal:
	case client.IsAbsent(err):
		code = fault.NoSession
	case aboutFile:
		code = fault.IOError
	default:
		code = fault.InvalidArgument
	}
	return plain.JSON(string(rawjson.Encode(jsonFailure{Error: err.Error(), ErrorCode: code})))
}

// wantsJSON looks at the words too, since a flag after a mistaken one has not been parsed.
func wantsJSON(command *cobra.Command, args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return command.Flags().Lookup("json") != nil && command.HasParent() &&
		(slices.Contains(args, "--json") || slices.Contains(args, "--json=true"))
}
