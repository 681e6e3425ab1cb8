package pty

// isHeldBy cannot tell: a hang-up takes the terminal out of every descriptor here.
func (*terminal) isHeldBy(int) bool { return true }
