//go:build unix && !(linux && amd64)

package keeper

import "syscall"

func runOnVirtualClock(Spec) { reportStart(0, syscall.ENOSYS) }
