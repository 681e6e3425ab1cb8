//go:build unix && !(linux && (amd64 || arm64))

package keeper

import "syscall"

func runOnVirtualClock(Spec) { reportFailure(syscall.ENOSYS) }
