// Package exit lets a command choose the process's exit status by returning an error.
package exit

import "strconv"

// Status is returned by a command that has already said all there is to say.
// Any other error is printed, and ends the process with Trouble.
type Status int

const (
	// Failed means that the command ran, and what it checked did not hold.
	Failed Status = 1
	// Trouble means bad usage, or that the command could not do its work.
	Trouble Status = 2
)

func (s Status) Error() string { return "exit status " + strconv.Itoa(int(s)) }
