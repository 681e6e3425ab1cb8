package explore

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
)

// replay sends inputs to a new launch. The finding, if there is one, has only those that were taken.
func (c *Config) replay(ctx context.Context, inputs []action, patience time.Duration) (*Finding, error) {
	p, err := c.launch(ctx, patience)
	if err != nil {
		return nil, err
	}
	defer p.close()
	for i := 0; i < len(inputs) && p.Running() && ctx.Err() == nil; i++ {
		p.send(ctx, inputs[i])
	}
	return p.finding(), ctx.Err()
}

// shrinker is the state of shrink.
type shrinker struct {
	*Config
	ctx    context.Context
	best   *Finding
	report func(inputs int)
}

// shrink returns the fewest inputs that it found to bring about the same fault, and whether none of them can be left
// out. It ends early with ctx.
func (c *Config) shrink(ctx context.Context, found *Finding, report func(inputs int)) (shrunk *Finding, minimal bool) {
	s := shrinker{Config: c, ctx: ctx, best: found, report: report}
	// What sets off a fault is mostly recent, and short replays are quick.
	for length := 1; length < len(s.best.inputs); length *= 2 {
		if s.try(s.best.inputs[len(s.best.inputs)-length:]) {
			break
		}
	}
	for s.removeChunks() || s.shortenTexts() {
	}
	if found.fault.Kind == trial.Hang && s.best != found && ctx.Err() == nil {
		// The trials waited only a second, which a slow reaction passes too.
		if confirmed, err := c.replay(ctx, s.best.inputs, c.patience()); err == nil &&
			(confirmed == nil || confirmed.fault != found.fault) {
			return found, false
		}
	}
	return s.best, ctx.Err() == nil
}

// try keeps inputs that still bring about the fault.
func (s *shrinker) try(inputs []action) bool {
	if s.ctx.Err() != nil {
		return false
	}
	finding, err := s.replay(s.ctx, inputs, 0)
	if err != nil || finding == nil || finding.fault != s.best.fault {
		return false
	}
	s.best = finding
	s.report(len(finding.inputs))
	return true
}

// removeChunks leaves out ever shorter stretches, and says whether any could go.
func (s *shrinker) removeChunks() (removed bool) {
	for length := max(len(s.best.inputs)/2, 1); length > 0; length = shorter(length) {
		// Inputs that undo each other go only together, so short stretches are tried at every offset.
		stride := length
		if length <= 4 && len(s.best.inputs) <= 32 {
			stride = 1
		}
		for start := 0; start < len(s.best.inputs) && s.ctx.Err() == nil; {
			if inputs := s.best.inputs; s.try(slices.Concat(inputs[:start], inputs[min(start+length, len(inputs)):])) {
				removed = true
			} else {
				start += stride
			}
		}
	}
	return removed
}

func shorter(length int) int {
	if length <= 4 {
		return length - 1
	}
	return max(length/2, 4)
}

// shortenTexts cuts the ends off typed text, and says whether any could go.
func (s *shrinker) shortenTexts() (shortened bool) {
	for i := 0; i < len(s.best.inputs); i++ {
		if s.best.inputs[i].kind != typeText {
			continue
		}
		for cut := len(s.best.inputs[i].text) / 2; cut > 0 && i < len(s.best.inputs); {
			with := func(text []rune) bool {
				inputs := slices.Clone(s.best.inputs)
				inputs[i].text = string(text)
				return s.try(inputs)
			}
			input := s.best.inputs[i]
			if text := []rune(input.text); input.kind == typeText && cut < len(text) &&
				(with(text[cut:]) || with(text[:len(text)-cut])) {
				shortened = true
			} else {
				cut /= 2
			}
		}
	}
	return shortened
}
