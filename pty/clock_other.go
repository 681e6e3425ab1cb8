//go:build !(linux && (amd64 || arm64))

package pty

import "runtime"

func startOnVirtualClock(Config) (backend, clockControl, error) {
	return nil, nil, unsupportedError("it needs Linux on amd64 or arm64, and this is " + runtime.GOOS + " on " + runtime.GOARCH)
}
