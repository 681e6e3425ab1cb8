package pty

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
)

// A program that asks and never reads loses the replies past this.
const maxQueuedReplies = 64 << 10

type inputWriter struct {
	// turn is held for a whole write, so that a reply never lands inside a key.
	turn chan struct{}
	// sentStop says that Ctrl+S came after the last Ctrl+Q.
	sentStop atomic.Bool
	mutex    sync.Mutex
	replies  []byte
	replying bool
	queued   uint64
}

// Write sends input, and returns how much of it the terminal took. It waits for room until ctx ends or the program
// exits; input for which there is room is sent even if ctx has ended.
func (p *Process) Write(ctx context.Context, input []byte) (int, error) {
	const escape, stop, start = 0x1b, "\x13", "\x11"
	output := p.reader.total.Load()
	sent, err := p.write(ctx, input)
	if sent > 0 {
		p.noteInput(output, input[sent-1] == escape)
	}
	if last := bytes.LastIndexAny(input[:sent], stop+start); last >= 0 {
		p.writer.sentStop.Store(input[last] == stop[0])
	}
	return sent, err
}

func (p *Process) write(ctx context.Context, input []byte) (int, error) {
	select {
	case p.writer.turn <- struct{}{}:
	default:
		select {
		case p.writer.turn <- struct{}{}:
		case <-p.exited:
			return 0, ErrExited
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
	defer func() { <-p.writer.turn }()

	if _, exited := p.Exit(); exited {
		return 0, ErrExited
	}
	return p.backend.write(ctx, input)
}

// queueReply never waits: the program may be unable to read until its output is taken.
func (p *Process) queueReply(reply []byte) {
	if len(reply) == 0 {
		return
	}
	w := &p.writer
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.replies)+len(reply) > maxQueuedReplies {
		return
	}
	w.replies = append(w.replies, reply...)
	w.queued++
	if !w.replying {
		w.replying = true
		go p.sendReplies()
	}
}

func (p *Process) sendReplies() {
	w := &p.writer
	for {
		w.mutex.Lock()
		replies := w.replies
		w.replies, w.replying = nil, len(replies) > 0
		w.mutex.Unlock()
		if len(replies) == 0 {
			return
		}
		// This fails only when nobody is left to read.
		_, _ = p.write(context.Background(), replies)
	}
}

// replyState counts the replies so far, and says whether all have reached the terminal.
func (p *Process) replyState() (queued uint64, sent bool) {
	p.writer.mutex.Lock()
	defer p.writer.mutex.Unlock()
	return p.writer.queued, !p.writer.replying
}
