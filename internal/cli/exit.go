package cli

import (
	"strconv"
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
