//go:build linux && (amd64 || arm64)

package pty

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/clock"
)

// clockBackend is a program whose keeper runs its clock. It notes all that passes through the terminal in their shared
// page, so that the keeper can tell a rest without asking.
type clockBackend struct {
	*unixBackend
	// page is unmapped once this backend is unreachable, since the time can be asked for even after Close.
	page *clock.Page
}

func startOnVirtualClock(config Config) (backend, clockControl, error) {
	if err := CheckDate(config.VirtualTime); err != nil {
		return nil, nil, err
	}
	page, fd, err := clock.NewPage(config.VirtualTime)
	if errors.Is(err, syscall.ENOSYS) || errors.Is(err, syscall.EPERM) {
		return nil, nil, unsupportedError("this system does not let processes share memory (memfd_create is denied)")
	} else if err != nil {
		return nil, nil, fmt.Errorf("make the clock's shared memory: %w", err)
	}
	pageFile := os.NewFile(uintptr(fd), "clock")
	defer pageFile.Close()
	started, err := startUnixBackend(config, pageFile)
	if err != nil {
		page.Unmap()
		return nil, nil, err
	}
	b := &clockBackend{started, page}
	runtime.AddCleanup(b, (*clock.Page).Unmap, page)
	return b, b, nil
}

func (b *clockBackend) read(buffer []byte) (int, error) {
	defer runtime.KeepAlive(b)
	b.page.BeginRead()
	n, err := b.unixBackend.read(buffer)
	if n == 0 {
		b.page.EndEmptyRead()
	}
	return n, err
}

func (b *clockBackend) delivered(hasReply bool) {
	defer runtime.KeepAlive(b)
	b.page.EndRead(hasReply)
}

func (b *clockBackend) write(ctx context.Context, input []byte) (int, error) {
	b.page.BeginInput()
	defer b.endInput()
	return b.unixBackend.write(ctx, input)
}

func (b *clockBackend) resize(width, height int) error {
	b.page.BeginInput()
	defer b.endInput()
	return b.unixBackend.resize(width, height)
}

func (b *clockBackend) signal(signal syscall.Signal) error {
	b.page.BeginInput()
	defer b.endInput()
	return b.unixBackend.signal(signal)
}

// hangUp needs the keeper, which has the terminal open too.
func (b *clockBackend) hangUp() {
	b.page.BeginInput()
	defer b.endInput()
	b.unixBackend.hangUp()
	b.page.CloseTerminal()
	b.keeper.wake()
}

func (b *clockBackend) endInput() {
	defer runtime.KeepAlive(b)
	b.page.EndInput()
}

func (b *clockBackend) now() time.Duration {
	defer runtime.KeepAlive(b)
	return b.page.Elapsed()
}

func (b *clockBackend) heldUp() time.Duration {
	defer runtime.KeepAlive(b)
	return b.page.HeldUp()
}

func (b *clockBackend) inputs() uint64 {
	defer runtime.KeepAlive(b)
	return b.page.Inputs()
}

func (b *clockBackend) rest() clock.Rest {
	defer runtime.KeepAlive(b)
	return b.page.Rest()
}

func (b *clockBackend) timers() []clock.Timer {
	defer runtime.KeepAlive(b)
	return b.page.Timers()
}

func (b *clockBackend) setRealSpeed(on bool) {
	b.page.SetRealSpeed(on)
	b.keeper.wake()
}

func (b *clockBackend) setDate(date time.Time) {
	b.page.SetDate(date)
	b.keeper.wake()
}

func (b *clockBackend) slowness() clock.Cause {
	defer runtime.KeepAlive(b)
	return b.page.Slowness()
}

func (b *clockBackend) hindrance() clock.Cause {
	defer runtime.KeepAlive(b)
	return b.page.Hindrance()
}

func (b *clockBackend) give(order clock.Order) uint32 {
	serial := b.page.Give(order)
	b.keeper.wake()
	return serial
}

func (b *clockBackend) stand() uint32 {
	defer runtime.KeepAlive(b)
	return b.page.Stand()
}

func (b *clockBackend) onAnswer(tell func(serial uint32)) { b.keeper.rested = tell }

func (b *clockBackend) keepAnswering() (stop func()) { return b.keeper.keepRunning() }

// wake makes the keeper look at the page. If the link is full it has been woken already, and if closed it has left.
func (l *keeperLink) wake() {
	_ = control(l.socket, func(fd int) error {
		return syscall.Sendto(fd, []byte{0}, syscall.MSG_DONTWAIT|syscall.MSG_NOSIGNAL, nil)
	})
}
