// Package shortcut hands the commands that scripts repeat to the daemon, before the rest of the binary initialises.
// That initialisation takes longer than the commands do.
//
// Go initialises a package as soon as its imports are ready, so this one must import nothing that needs fmt, reflect
// or strings. It only carries arguments and output: the daemon runs the same command that this process would have.
// Wherever anything is unusual it does nothing, and the ordinary client starts a daemon or explains.
package shortcut

// Path is the route. Its body is the arguments with a NUL between them, and its answer an encoded Outcome.
const Path = "/control/v1/command"

// Takes says whether a command may be run in the daemon. Such a command uses no file, stdin or variable of its caller.
func Takes(command string) bool {
	return command == "send" || command == "output" || command == "expect"
}

// Outcome is what a command printed, and its exit status.
type Outcome struct {
	Stdout, Stderr []byte
	Status         int
}

// Encode gives the status in one byte, and then each output after its length in four.
func (o Outcome) Encode() []byte {
	data := []byte{byte(o.Status)}
	for _, output := range [...][]byte{o.Stdout, o.Stderr} {
		n := len(output)
		data = append(append(data, byte(n>>24), byte(n>>16), byte(n>>8), byte(n)), output...)
	}
	return data
}
