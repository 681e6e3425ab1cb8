//go:build linux && !amd64

package pty

// Newer architectures have only the variants of these calls that take a signal mask.
const (
	sysPoll = -2 - iota
	sysSelect
	sysEpollWait
)
