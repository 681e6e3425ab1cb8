//go:build linux && (amd64 || arm64)

package clock

import (
	"strconv"
	"syscall"
	"unsafe"
)

// prepareProgram patches the program that a stopped thread has just loaded, and points the thread at the code that maps
// the page and installs a filter, if one is given.
func (s *Supervisor) prepareProgram(t *thread, filter []instruction) error {
	if !t.loadRegs() || !t.regs.are64Bit() {
		return Not64Bit
	}
	if !t.read(t.regs.stack(), make([]byte, 1)) {
		return Unreadable
	}
	vdso := s.vdsoAddress(t)
	if s.patch == nil {
		patch, ok := planPatch(t, vdso)
		if !ok {
			return UnknownVDSO
		}
		s.patch = patch
	}
	if vdso == 0 || !s.patch.apply(t, vdso) {
		return UnknownVDSO
	}
	t.entry, t.process.vdso = new(t.regs), vdso

	// The stack below the program's arguments is still unused.
	top := t.regs.stack()
	push := func(data []byte) uint64 {
		top = (top - uint64(len(data))) &^ 7
		t.write(top, data)
		return top
	}
	pathAt, filterAt := push(append([]byte(s.pagePathFor(t)), 0)), uint64(0)
	if filter != nil {
		code := push(unsafe.Slice((*byte)(unsafe.Pointer(&filter[0])), len(filter)*syscall.SizeofSockFilter))
		filterAt = push(bytesOf(&[2]uint64{uint64(len(filter)), code}))
	}
	t.regs.SetPC(vdso + s.patch.prepareAt)
	t.regs.setPrepareArguments(pathAt, filterAt)
	t.storeRegs()
	return nil
}

// enterProgram follows the code that prepared it. Without the page, the program reads the time by system calls.
func (s *Supervisor) enterProgram(t *thread) {
	page := max(t.regs.prepareResult(), 0)
	t.overwrite(t.process.vdso+s.patch.pageAddressAt, bytesOf(&page))
	t.regs, t.entry = *t.entry, nil
	t.answer(0)
}

func (s *Supervisor) vdsoAddress(t *thread) uint64 {
	const sysinfoHeader = 33
	vector := s.reader.File(t.path("auxv"))
	for at := uint64(0); at < uint64(len(vector)); at += 16 {
		if pair := decode[[2]uint64](vector, at); pair[0] == sysinfoHeader {
			return pair[1]
		}
	}
	return 0
}

// pagePathFor is empty for a program that has a /proc of its own, where the path could lead to any other file.
func (s *Supervisor) pagePathFor(t *thread) string {
	path := "/proc/" + strconv.Itoa(syscall.Getpid()) + "/fd/" + strconv.Itoa(s.files.Page)
	var ours, theirs syscall.Stat_t
	if syscall.Fstat(s.files.Page, &ours) != nil || syscall.Stat(t.path("root")+path, &theirs) != nil ||
		ours.Dev != theirs.Dev || ours.Ino != theirs.Ino {
		return ""
	}
	return path
}
