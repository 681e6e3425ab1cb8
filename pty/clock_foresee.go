package pty

import (
	"bytes"
	"debug/elf"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
)

// NeedsRealClock says why a program would start on the virtual clock and then fail there, as far as its file and its
// environment tell. It is empty if nothing is known.
func NeedsRealClock(path string, env []string) string {
	switch name := filepath.Base(path); {
	case clock.GainsRights(path):
		return name + " is setuid or setgid, or has file capabilities, and would lose those rights"
	case checksForLeaks(path) && !slices.ContainsFunc(env, turnsLeakCheckOff):
		return name + " is built with AddressSanitizer or LeakSanitizer, whose check for leaks cannot run on the virtual clock"
	}
	return ""
}

// CanFireTimerfds says whether a virtual clock can, on this system. If not, it runs at real speed for a program with one.
func CanFireTimerfds() bool { return clock.CanBorrowFiles() }

// checksForLeaks looks among the names of a program's libraries and dynamic symbols.
func checksForLeaks(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	section := file.Section(".dynstr")
	if section == nil {
		return false
	}
	names, _ := section.Data()
	return slices.ContainsFunc([]string{"__asan_init", "__lsan_init", "liblsan.so"}, func(sign string) bool {
		return bytes.Contains(names, []byte(sign))
	})
}

func turnsLeakCheckOff(variable string) bool {
	name, options, _ := strings.Cut(variable, "=")
	return (name == "ASAN_OPTIONS" || name == "LSAN_OPTIONS") && strings.Contains(options, "detect_leaks=0")
}
