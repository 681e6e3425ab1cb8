#include "go_asm.h"
#include "textflag.h"

#define SYS_openat 56
#define SYS_close 57
#define SYS_write 64
#define SYS_clock_gettime 113
#define SYS_rt_sigreturn 139
#define SYS_prctl 167
#define SYS_mmap 222
#define SYS_seccomp 277

// The first two routines are copied into the vDSO of each traced program, so they refer to no symbol. Nor may they have a
// constant that takes more than a move, for which the assembler would use R27 or a pool after their end.

// readTime replaces clock_gettime and gettimeofday. It has their C arguments, and the call's number in R8. The table in
// readings.go gives the step by which it moves the clock. R9 is the page, R10 the clock and R11 the step.
TEXT readTime<>(SB), NOSPLIT|NOFRAME, $0
	ADR	settings, R2
	LDP	(R2), (R9, R12)
	CBZ	R9, kernel
	CMPW	$SYS_clock_gettime, R8
	CSELW	EQ, R0, ZR, R10
	CMPW	$const_clockIDs, R10
	BHS	kernel
	MOVD	$const_virtualClocks, R2
	LSR	R10, R2
	TBZ	$0, R2, kernel
	MOVD	$const_fineStep, R11
	MOVD	Page_flowing(R9), R2
	CBNZ	R2, flowing

	// Go keeps its stack pointer in R20, and changes stacks unless it is in its scheduler.
	MOVD	RSP, R2
	SUB	R2, R20, R2
	CMP	R12, R2
	CSEL	LO, ZR, R11, R11
	BLO	step

	ADD	$Page_readsLeft, R9, R3
count:
	LDAXR	(R3), R2
	SUB	$1, R2
	STLXR	R2, (R3), R4
	CBNZW	R4, count
	TBZ	$63, R2, free
	MOVD	Page_until(R9), R2
	TBNZ	$63, R2, step
	B	coarse
free:
	CBZ	R10, coarse
	MOVD	Page_now(R9), R2
	MOVD	Page_coarseUntil(R9), R3
	CMP	R3, R2
	BGE	step
coarse:
	MOVD	$const_coarseStep, R11

	// The new time is the old one, or R12 if that is later, plus the step.
step:
	MOVD	ZR, R12
raise:
	LDAXR	(R9), R2
	CMP	R12, R2
	CSEL	LT, R12, R2, R2
	ADD	R11, R2
	STLXR	R2, (R9), R4
	CBNZW	R4, raise

	MOVD	$const_dateClocks, R3
	LSR	R10, R3
	AND	$1, R3
	ADD	$Page_origins, R9, R4
	MOVD	(R4)(R3<<3), R3
	ADD	R3, R2
	MOVD	Page_second(R9), R3
	UDIV	R3, R2, R4
	MSUB	R3, R2, R4, R5
	CMPW	$SYS_clock_gettime, R8
	BNE	gettimeofday
	STP	(R4, R5), (R1)
	B	done

gettimeofday:
	CBZ	R0, zone
	MOVD	$1000, R3
	UDIV	R3, R5
	STP	(R4, R5), (R0)
zone:
	CBZ	R1, done
	MOVD	ZR, (R1)
done:
	MOVD	ZR, R0
	RET

flowing:
	MOVD	R0, R13
	MOVD	R1, R14
	MOVD	R8, R15
	SUB	$16, RSP
	MOVD	$const_clockMonotonic, R0
	MOVD	RSP, R1
	MOVD	$(const_realClockMark&0xffff), R2
	MOVK	$(const_realClockMark&0xffff0000), R2
	MOVD	$SYS_clock_gettime, R8
	SVC
	LDP.P	16(RSP), (R4, R5)
	MOVD	R13, R0
	MOVD	R14, R1
	MOVD	R15, R8
	MOVD	Page_second(R9), R3
	MADD	R3, R5, R4, R12
	MOVD	Page_offset(R9), R3
	ADD	R3, R12
	MOVD	Page_flowing(R9), R2
	CBZ	R2, step
	B	raise

kernel:
	// The third argument is arbitrary, and must not be the mark.
	MOVD	ZR, R2
	SVC
	RET
settings:
	DWORD	$const_pagePlaceholder
	DWORD	$const_goReachPlaceholder
	DWORD	$const_endOfCode

// prepare runs before a new program's first instruction. It maps the page whose path is at R19, leaving the result in
// R19, and installs the filter at R20 if there is one. Its last call stops in the filter, and never returns.
TEXT prepare<>(SB), NOSPLIT|NOFRAME, $0
	MOVD	$-100, R0 // AT_FDCWD
	MOVD	R19, R1
	MOVD	$2, R2 // O_RDWR
	MOVD	$SYS_openat, R8
	SVC
	MOVD	R0, R4
	MOVD	ZR, R0
	MOVD	$const_pageSize, R1
	MOVD	$3, R2 // PROT_READ|PROT_WRITE
	MOVD	$1, R3 // MAP_SHARED
	MOVD	ZR, R5
	MOVD	$SYS_mmap, R8
	SVC
	MOVD	R0, R19
	MOVD	R4, R0
	MOVD	$SYS_close, R8
	SVC
	CBZ	R20, report
	MOVD	$38, R0 // PR_SET_NO_NEW_PRIVS
	MOVD	$1, R1
	MOVD	ZR, R2
	MOVD	ZR, R3
	MOVD	ZR, R4
	MOVD	$SYS_prctl, R8
	SVC
	MOVD	$1, R0 // SECCOMP_SET_MODE_FILTER
	MOVD	$4, R1 // SECCOMP_FILTER_FLAG_SPEC_ALLOW: this is no sandbox, and need not be slowed like one
	MOVD	R20, R2
	MOVD	$SYS_seccomp, R8
	SVC
report:
	MOVD	ZR, R0
	MOVD	ZR, R1
	MOVD	ZR, R2
	MOVD	$SYS_clock_gettime, R8
	SVC
	WORD	$0 // UDF
	DWORD	$const_endOfCode

// onChildSignal is the supervisor's handler for SIGCHLD. It runs on any thread, outside Go's runtime.
TEXT onChildSignal<>(SB), NOSPLIT|NOFRAME, $0
	MOVD	·childEvents(SB), R0
	MOVD	$1, R1
	MOVD.W	R1, -16(RSP)
	MOVD	RSP, R1
	MOVD	$8, R2
	MOVD	$SYS_write, R8
	SVC
	ADD	$16, RSP
	RET

TEXT returnFromSignal<>(SB), NOSPLIT|NOFRAME, $0
	MOVD	$SYS_rt_sigreturn, R8
	SVC
	WORD	$0 // UDF

// func routines() (readTime, prepare, onChildSignal, returnFromSignal *byte)
TEXT ·routines(SB), NOSPLIT, $0-32
	MOVD	$readTime<>(SB), R0
	MOVD	R0, readTime+0(FP)
	MOVD	$prepare<>(SB), R0
	MOVD	R0, prepare+8(FP)
	MOVD	$onChildSignal<>(SB), R0
	MOVD	R0, onChildSignal+16(FP)
	MOVD	$returnFromSignal<>(SB), R0
	MOVD	R0, returnFromSignal+24(FP)
	RET
