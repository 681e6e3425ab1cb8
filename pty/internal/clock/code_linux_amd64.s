#include "go_asm.h"
#include "textflag.h"

#define SYS_write 1
#define SYS_close 3
#define SYS_mmap 9
#define SYS_rt_sigreturn 15
#define SYS_prctl 157
#define SYS_time 201
#define SYS_clock_gettime 228
#define SYS_openat 257
#define SYS_seccomp 317

// The first two routines are copied into the vDSO of each traced program, so they refer to no symbol.

// readTime replaces clock_gettime, gettimeofday and time. It has their C arguments, and the call's number in AX. The table
// in readings.go gives the step by which it moves the clock. R8 is the page, R10 the clock and R11 the step.
TEXT readTime<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ	$const_pagePlaceholder, R8
	TESTQ	R8, R8
	JZ	kernel
	MOVL	AX, R9
	MOVL	$const_clockRealtimeCoarse, R10
	CMPL	AX, $SYS_time
	JEQ	named
	XORL	R10, R10
	CMPL	AX, $SYS_clock_gettime
	CMOVLEQ	DI, R10
named:
	CMPL	R10, $const_clockIDs
	JAE	kernel
	MOVL	$const_virtualClocks, CX
	BTL	R10, CX
	JCC	kernel
	MOVL	$const_fineStep, R11
	CMPQ	Page_flowing(R8), $0
	JNE	flowing

	// Go keeps its stack pointer in R12, and changes stacks unless it is in its scheduler.
	MOVQ	$const_goReachPlaceholder, CX
	MOVQ	R12, AX
	SUBQ	SP, AX
	CMPQ	AX, CX
	JAE	count
	XORL	R11, R11
	JMP	step

count:
	LOCK
	DECQ	Page_readsLeft(R8)
	JGE	free
	CMPQ	Page_until(R8), $0
	JLT	step
	JMP	coarse
free:
	TESTL	R10, R10
	JZ	coarse
	MOVQ	Page_now(R8), AX
	CMPQ	AX, Page_coarseUntil(R8)
	JGE	step
coarse:
	MOVL	$const_coarseStep, R11
	JMP	step

flowing:
	PUSHQ	DI
	PUSHQ	SI
	PUSHQ	AX
	PUSHQ	AX
	MOVL	$const_clockMonotonic, DI
	MOVQ	SP, SI
	MOVL	$const_realClockMark, DX
	MOVL	$SYS_clock_gettime, AX
	SYSCALL
	POPQ	DX
	POPQ	AX
	POPQ	SI
	POPQ	DI
	MOVL	$const_fineStep, R11
	IMULQ	Page_second(R8), DX
	ADDQ	AX, DX
	ADDQ	Page_offset(R8), DX
	CMPQ	Page_flowing(R8), $0
	JEQ	step
raise:
	MOVQ	Page_now(R8), AX
	CMPQ	AX, DX
	JGE	step
	LOCK
	CMPXCHGQ	DX, Page_now(R8)
	JNE	raise

step:
	MOVQ	R11, AX
	LOCK
	XADDQ	AX, Page_now(R8)
	ADDQ	R11, AX
	MOVL	$const_dateClocks, CX
	XORL	DX, DX
	BTL	R10, CX
	SETCS	DX
	ADDQ	Page_origins(R8)(DX*8), AX
	XORL	DX, DX
	DIVQ	Page_second(R8)
	CMPL	R9, $SYS_time
	JEQ	time
	CMPL	R9, $SYS_clock_gettime
	JNE	gettimeofday
	MOVQ	AX, 0(SI)
	MOVQ	DX, 8(SI)
	XORL	AX, AX
	RET

gettimeofday:
	TESTQ	DI, DI
	JZ	zone
	MOVQ	AX, 0(DI)
	MOVL	DX, AX
	XORL	DX, DX
	MOVL	$1000, CX
	DIVL	CX
	MOVQ	AX, 8(DI)
zone:
	XORL	AX, AX
	TESTQ	SI, SI
	JZ	done
	MOVQ	AX, 0(SI)
done:
	RET

time:
	TESTQ	DI, DI
	JZ	done
	MOVQ	AX, 0(DI)
	RET

kernel:
	SYSCALL
	RET
	QUAD	$const_endOfCode

// prepare runs before a new program's first instruction. It maps the page whose path is at R12, leaving the result in
// R12, and installs the filter at R13 if there is one. Its last call stops in the filter, and never returns.
TEXT prepare<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ	$-100, DI // AT_FDCWD
	MOVQ	R12, SI
	MOVL	$2, DX // O_RDWR
	MOVL	$SYS_openat, AX
	SYSCALL
	MOVQ	AX, R8
	XORL	DI, DI
	MOVL	$const_pageSize, SI
	MOVL	$3, DX // PROT_READ|PROT_WRITE
	MOVL	$1, R10 // MAP_SHARED
	XORL	R9, R9
	MOVL	$SYS_mmap, AX
	SYSCALL
	MOVQ	AX, R12
	MOVQ	R8, DI
	MOVL	$SYS_close, AX
	SYSCALL
	TESTQ	R13, R13
	JZ	report
	MOVL	$38, DI // PR_SET_NO_NEW_PRIVS
	MOVL	$1, SI
	XORL	DX, DX
	XORL	R10, R10
	XORL	R8, R8
	MOVL	$SYS_prctl, AX
	SYSCALL
	MOVL	$1, DI // SECCOMP_SET_MODE_FILTER
	MOVL	$4, SI // SECCOMP_FILTER_FLAG_SPEC_ALLOW: this is no sandbox, and need not be slowed like one
	MOVQ	R13, DX
	MOVL	$SYS_seccomp, AX
	SYSCALL
report:
	XORL	DI, DI
	XORL	SI, SI
	XORL	DX, DX
	MOVL	$SYS_clock_gettime, AX
	SYSCALL
	UD2
	QUAD	$const_endOfCode

// onChildSignal is the supervisor's handler for SIGCHLD. It runs on any thread, outside Go's runtime.
TEXT onChildSignal<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ	·childEvents(SB), DI
	PUSHQ	$1
	MOVQ	SP, SI
	MOVL	$8, DX
	MOVL	$SYS_write, AX
	SYSCALL
	POPQ	AX
	RET

TEXT returnFromSignal<>(SB), NOSPLIT|NOFRAME, $0
	MOVL	$SYS_rt_sigreturn, AX
	SYSCALL
	UD2

// func routines() (readTime, prepare, onChildSignal, returnFromSignal *byte)
TEXT ·routines(SB), NOSPLIT, $0-32
	LEAQ	readTime<>(SB), AX
	MOVQ	AX, readTime+0(FP)
	LEAQ	prepare<>(SB), AX
	MOVQ	AX, prepare+8(FP)
	LEAQ	onChildSignal<>(SB), AX
	MOVQ	AX, onChildSignal+16(FP)
	LEAQ	returnFromSignal<>(SB), AX
	MOVQ	AX, returnFromSignal+24(FP)
	RET
