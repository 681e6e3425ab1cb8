//go:build unix

package keeper

import "syscall"

// GateVariable marks a process as a gate: one that holds the place of a program or companion in the tree until it is
// told, over its link, what to become. So a keeper starts all its children at once, and the server chooses their order.
const GateVariable = "MCP_TUI_INTERNAL_GATE"

// runGate returns only if it has not become the program. Otherwise the end of the link tells the server that it has.
func runGate() {
	syscall.CloseOnExec(linkFD)
	spec, ok := readSpec(linkFD)
	if !ok {
		return
	}
	spec.Mark.Apply()
	err := syscall.Chdir(spec.Dir)
	if err == nil {
		err = syscall.Exec(spec.Path, spec.Args, spec.Env)
	}
	reportFailure(err)
}
