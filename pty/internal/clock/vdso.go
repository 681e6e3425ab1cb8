//go:build linux && (amd64 || arm64)

package clock

import (
	"slices"
	"syscall"
	"unsafe"
)

// These stand in the assembly code. The placeholders are filled in for each program.
const (
	pagePlaceholder    = 0x1122334455667788
	goReachPlaceholder = 0x2233445566778899
	endOfCode          = 0x0b0f0b0f0b0f0b0f
)

func routines() (readTime, prepare, onChildSignal, returnFromSignal *byte)

func copyRoutine(start *byte) []byte {
	var code []byte
	for end := string(bytesOf(new(uint64(endOfCode)))); len(code) < len(end) || string(code[len(code)-len(end):]) != end; {
		code = append(code, *(*byte)(unsafe.Add(unsafe.Pointer(start), len(code))))
	}
	return code
}

// vdsoPatch is what changes in the vDSO, the code that the kernel maps into every program for reading the time. Its
// image is the same in all 64-bit programs. Positions count from its start.
type vdsoPatch struct {
	// code goes at the very end, where there are only padding and section headers, which no loader reads.
	code   []byte
	codeAt uint64
	// jumps lead from the kernel's functions into code.
	jumps map[uint64][]byte

	prepareAt, pageAddressAt, goReachAt uint64
}

// vdsoFunction is one of the kernel's that is replaced, with the system call that does the same.
type vdsoFunction struct {
	name   string
	number uint64
}

// The parts of elf(5) that lead to the symbols.
type (
	elfHeader struct {
		_           [40]byte
		sectionsAt  uint64
		_           [12]byte
		sections, _ uint16
	}
	elfSection struct {
		_, kind        uint32
		flags, _       uint64
		at, size       uint64
		linked, _      uint32
		_, sizeOfEntry uint64
	}
	elfSymbol struct {
		nameAt, _ uint32
		at, _     uint64
	}
)

func decode[T any](image []byte, at uint64) (value T) {
	copy(bytesOf(&value), image[min(at, uint64(len(image))):])
	return value
}

// planPatch reads the vDSO of a program that has not been patched.
func planPatch(t *thread, base uint64) (*vdsoPatch, bool) {
	const dynamicSymbols, loaded = 11, 2
	var header elfHeader
	if !t.read(base, bytesOf(&header)) {
		return nil, false
	}
	sectionAt := func(index uint32) uint64 {
		return header.sectionsAt + uint64(index)*uint64(unsafe.Sizeof(elfSection{}))
	}
	unit := uint64(syscall.Getpagesize())
	image := make([]byte, (sectionAt(uint32(header.sections))+unit-1)/unit*unit)
	if !t.read(base, image) {
		return nil, false
	}
	functions, usedUpTo := map[string]uint64{}, uint64(0)
	for index := range uint32(header.sections) {
		section := decode[elfSection](image, sectionAt(index))
		if section.flags&loaded != 0 {
			usedUpTo = max(usedUpTo, section.at+section.size)
		}
		if section.kind != dynamicSymbols {
			continue
		}
		names := image[decode[elfSection](image, sectionAt(section.linked)).at:]
		for at := section.at; at < section.at+section.size; at += section.sizeOfEntry {
			symbol := decode[elfSymbol](image, at)
			name := names[symbol.nameAt:]
			functions[string(name[:slices.Index(name, 0)])] = symbol.at
		}
	}
	patch := layOut(functions, uint64(len(image)))
	return patch, patch.codeAt >= usedUpTo && patch.jumps[0] == nil
}

func layOut(functions map[string]uint64, size uint64) *vdsoPatch {
	readTimeStart, prepareStart, _, _ := routines()
	readTime, prepare := copyRoutine(readTimeStart), copyRoutine(prepareStart)
	patch := &vdsoPatch{code: slices.Concat(readTime, prepare), jumps: map[uint64][]byte{}}
	entrySize := len(loadNumber(0)) + len(jump(0, 0))
	patch.codeAt = (size - uint64(len(patch.code)+len(vdsoFunctions)*entrySize)) &^ 15
	patch.prepareAt = patch.codeAt + uint64(len(readTime))
	// A placeholder becomes 0, until there is something to put there.
	find := func(placeholder uint64) uint64 {
		rest, _ := cutAfter(readTime, string(bytesOf(&placeholder)))
		at := len(readTime) - len(rest) - len(bytesOf(&placeholder))
		copy(patch.code[at:], bytesOf(new(uint64)))
		return patch.codeAt + uint64(at)
	}
	patch.pageAddressAt, patch.goReachAt = find(pagePlaceholder), find(goReachPlaceholder)
	// Some kernels' functions are no longer than one jump, so the number is loaded at the other end.
	end := func() uint64 { return patch.codeAt + uint64(len(patch.code)) }
	for _, function := range vdsoFunctions {
		at := functions[function.name]
		patch.jumps[at] = jump(at, end())
		patch.code = append(patch.code, loadNumber(function.number)...)
		patch.code = append(patch.code, jump(end(), patch.codeAt)...)
	}
	return patch
}

// overwrite writes to memory that the program itself may not write to.
func (t *thread) overwrite(address uint64, data []byte) bool {
	_, err := syscall.PtracePokeText(t.tid, uintptr(address), data)
	return err == nil
}

func (p *vdsoPatch) apply(t *thread, base uint64) bool {
	written := t.overwrite(base+p.codeAt, p.code)
	for at, jump := range p.jumps {
		written = written && t.overwrite(base+at, jump)
	}
	return written
}
