package pty

// Limits is what a Linux system withholds that others give. An emulator of another processor, such as QEMU, has both.
type Limits struct {
	// HidesWaits says that what threads wait for cannot be read, so that timers and activities are not seen.
	HidesWaits bool
	// LosesOrphans says that a process whose parent has ended does not count for settling. Close still ends it.
	LosesOrphans bool
}
