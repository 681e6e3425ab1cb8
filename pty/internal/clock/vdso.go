//go:build linux && amd64

package clock

import (
	"slices"
	"syscall"
	"unsafe"
)

// These stand in the assembly code.
const (
	pagePlaceholder = 0x1122334455667788
	endOfCode       = 0x0b0f0b0f0b0f0b0f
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

	prepareAt, pageAddressAt uint64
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
	image := make([]byte, (sectionAt(uint32(header.sections))+pageSize-1)/pageSize*pageSize)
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
	const loadNumber, jump, entrySize = 0xb8, 0xe9, 10
	instruction := func(opcode byte, operand uint64) []byte {
		return append([]byte{opcode}, bytesOf(new(uint32(operand)))...)
	}
	jumpTo := func(target, from uint64) []byte { return instruction(jump, target-from-5) }
	replaced := []struct {
		name   string
		number uint64
	}{{"__vdso_clock_gettime", syscall.SYS_CLOCK_GETTIME}, {"__vdso_gettimeofday", syscall.SYS_GETTIMEOFDAY}, {"__vdso_time", syscall.SYS_TIME}}

	readTimeStart, prepareStart, _, _ := routines()
	readTime, prepare := copyRoutine(readTimeStart), copyRoutine(prepareStart)
	patch := &vdsoPatch{code: slices.Concat(readTime, prepare), jumps: map[uint64][]byte{}}
	patch.codeAt = (size - uint64(len(patch.code)+len(replaced)*entrySize)) &^ 15
	patch.prepareAt = patch.codeAt + uint64(len(readTime))
	afterPlaceholder, _ := cutAfter(readTime, string(bytesOf(new(uint64(pagePlaceholder)))))
	patch.pageAddressAt = patch.prepareAt - uint64(len(afterPlaceholder)) - 8
	// Some kernels' functions are no longer than one jump, so the number is loaded at the other end.
	for _, function := range replaced {
		entry := patch.codeAt + uint64(len(patch.code))
		patch.code = slices.Concat(patch.code, instruction(loadNumber, function.number), jumpTo(patch.codeAt, entry+5))
		patch.jumps[functions[function.name]] = jumpTo(entry, functions[function.name])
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
