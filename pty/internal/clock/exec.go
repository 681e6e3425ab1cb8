//go:build linux && amd64

package clock

import (
	"strconv"
	"syscall"
	"unsafe"
)

// programEntry is how a new program was about to start.
type programEntry struct {
	regs syscall.PtraceRegs
	vdso uint64
}

// prepareProgram patches the program that a stopped thread has just loaded, and points the thread at the code that maps
// the page and installs a filter, if one is given.
func (s *Supervisor) prepareProgram(t *thread, filter []instruction) error {
	const codeSegment64 = 0x33
	if !t.loadRegs() || t.regs.Cs != codeSegment64 {
		return Not64Bit
	}
	if !t.read(t.regs.Rsp, make([]byte, 1)) {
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
	t.entry = &programEntry{t.regs, vdso}

	// The stack below the program's arguments is still unused.
	top := t.regs.Rsp
	push := func(data []byte) uint64 {
		top = (top - uint64(len(data))) &^ 7
		t.write(top, data)
		return top
	}
	t.regs.Rip, t.regs.R12, t.regs.R13 = vdso+s.patch.prepareAt, push(append([]byte(s.pagePathFor(t)), 0)), 0
	if filter != nil {
		code := push(unsafe.Slice((*byte)(unsafe.Pointer(&filter[0])), len(filter)*syscall.SizeofSockFilter))
		t.regs.R13 = push(bytesOf(&[2]uint64{uint64(len(filter)), code}))
	}
	t.storeRegs()
	return nil
}

// enterProgram follows the code that prepared it. Without the page, the program reads the time by system calls.
func (s *Supervisor) enterProgram(t *thread) {
	page := max(int64(t.regs.R12), 0)
	t.overwrite(t.entry.vdso+s.patch.pageAddressAt, bytesOf(&page))
	t.regs, t.entry = t.entry.regs, nil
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
