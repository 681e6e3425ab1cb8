package proc

import "syscall"

// Mark would tell a program's descendants from other processes once their keeper is gone. macOS shows nothing of
// another process that could serve.
type Mark uint64

// NewMark gives the mark that marks nothing.
func NewMark(uint64) Mark { return 0 }

// Apply does nothing.
func (Mark) Apply() {}

// Members is empty.
func (Mark) Members() []int { return nil }

// Signal does nothing.
func (Mark) Signal(...syscall.Signal) {}

// FindsAll is false.
func (Mark) FindsAll() bool { return false }
