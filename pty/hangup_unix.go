//go:build unix

package pty

func (t *terminal) hangUp() { _ = t.master.Close() }
