//go:build !linux

package pty

// SystemLimits is zero, since the limits of other systems do not vary.
func SystemLimits() Limits { return Limits{} }
