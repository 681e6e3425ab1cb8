//go:build !(linux && (amd64 || arm64))

package clock

// GainsRights does not matter where there is no virtual clock.
func GainsRights(string) bool { return false }

// CanBorrowFiles does not matter either.
func CanBorrowFiles() bool { return false }
