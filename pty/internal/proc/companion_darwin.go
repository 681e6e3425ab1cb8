package proc

import "slices"

// OfCompanions is the mark that marks nothing.
func (Mark) OfCompanions() Mark { return 0 }

// IsCompanion is false, since no process has a mark.
func IsCompanion(int) bool { return false }

// NewTreeWithoutCompanions follows only the program.
func NewTreeWithoutCompanions(program int) *Tree { return NewTree(program) }

// HasEnded says whether a process is gone, or only waits for its parent to learn that.
func HasEnded(pid int) bool {
	all := listProcesses()
	isIt := func(p process) bool { return int(p.pid) == pid && p.state != zombie }
	return len(all) > 0 && !slices.ContainsFunc(all, isIt)
}
