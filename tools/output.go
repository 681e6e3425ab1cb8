package tools

import (
	"slices"
	"strconv"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
)

type readOutputIn struct {
	inSession
	Since    string  `json:"since" enum:"input launch" doc:"Default input: the last."`
	Pattern  *string `json:"pattern" syntax:"pattern" doc:"Only lines with this regex, numbered."`
	Context  int     `json:"context" range:"0 1000000" doc:"Lines around each."`
	FromLine int     `json:"from_line" range:"0 1000000000" doc:"The first is 1."`
	Head     int     `json:"head" range:"0 1000000"`
	Tail     int     `json:"tail" range:"0 1000000"`

	pattern *match.Pattern
}

func (in *readOutputIn) check() (err error) {
	switch {
	case in.Pattern == nil && in.Context > 0:
		return fault.InvalidArgument.Errorf("context is only for pattern")
	case in.Pattern != nil:
		in.pattern, err = match.Compile("pattern", *in.Pattern, match.Options{})
	}
	return err
}

func (in *readOutputIn) asksForMore() bool { return in.Head > 0 || in.Tail > 0 }

type readOutputOut struct {
	sessionStatus
	Text      string `json:"text"`
	Lines     int    `json:"lines" doc:"How many lines the output has in all."`
	Matches   *int   `json:"matches" doc:"How many of them match; null without pattern."`
	Truncated bool   `json:"truncated" doc:"Some of what was asked for is left out for room, or is no longer kept."`
}

func readOutput() *Tool {
	return define(definition[readOutputIn, readOutputOut]{
		Tool: Tool{
			Name: "read_output", Title: "Read or search the output", ReadOnly: true,
			Description: "Read or search the output as lines, also what has scrolled off. " +
				"Gives its start and end in 8 KB, unless head or tail count lines.",
		},
		run: runReadOutput,
	})
}

func runReadOutput(c *call, in *readOutputIn, out *readOutputOut) error {
	wantsNone := in.pattern != nil && c.step.Intent == ToMiss
	if wantsNone {
		timeout := c.session.Spec.Timeout
		if err := AwaitAnswer(c, c.session, timeout, timeout); err != nil {
			return err
		}
	}
	output := c.session.TranscriptSince(in.Since != "launch")
	out.Lines = output.Count()
	skipped := min(max(in.FromLine-1-output.Lost, 0), len(output.Lines))
	lines := output.Lines[skipped:]
	if in.pattern != nil {
		found, matches, err := in.search(c, lines, output.Lost+skipped+1)
		if err != nil {
			return err
		}
		if wantsNone && matches == 0 {
			if err := in.doubtAbsence(lines, output.Lost); err != nil {
				return err
			}
		}
		lines, out.Matches = found, &matches
	}
	const forOtherFields = 500
	part := portion{head: len(lines), tail: len(lines), room: c.resultLimit() - forOtherFields}
	switch {
	case in.asksForMore():
		part.head, part.tail = in.Head, in.Tail
	case in.FromLine > 0:
		part.tail = 0
	}
	excerpt := part.of(lines, lines, len(lines))
	onlyKeptTail := in.pattern == nil && in.Head == 0 && in.Tail > 0 && in.Tail <= len(lines)
	onlyKeptLines := in.FromLine > output.Lost || onlyKeptTail
	out.Text, out.Truncated = excerpt.text, excerpt.truncated || output.Lost > 0 && !onlyKeptLines
	return nil
}

// doubtAbsence says why it proves nothing that no line matches.
func (in *readOutputIn) doubtAbsence(lines [][]byte, lost int) error {
	if own := ownText(in.pattern); own != nil && slices.ContainsFunc(lines, own.Matches) {
		return fault.Assertion.Errorf("`%s` is in the output as plain text", fault.Brief(in.pattern.Source))
	}
	if lost > 0 && in.FromLine <= lost {
		err := fault.Assertion.Errorf("the first %d lines are no longer kept, so they could not be searched", lost)
		return fault.Advise(err, fault.Try("give %s to search only the rest", fault.Argument("from_line")))
	}
	return nil
}

// search gives the matching lines and those around them as grep -n does: 7:match, 8-context.
func (in *readOutputIn) search(c *call, lines [][]byte, firstNumber int) (found [][]byte, matches int, err error) {
	late := c.limitSearches(c.session.Spec.Timeout)
	pattern := in.pattern.Until(late)
	add := func(i int, separator byte, focus int) {
		line := append(strconv.AppendInt(nil, int64(firstNumber+i), 10), separator)
		found = append(found, append(line, around(lines[i], focus)...))
	}
	// The lines before next have been dealt with, and those before contextEnd follow a match.
	next, contextEnd := 0, 0
	for i, line := range lines {
		indexes := pattern.Find(line, 0, nil)
		if (i%64 == 0 || i == len(lines)-1) && late() {
			return nil, 0, fault.Timeout.Errorf("the pattern is too slow to match all lines in time; simplify it")
		}
		switch {
		case indexes != nil:
			for before := max(next, i-in.Context); before < i; before++ {
				add(before, '-', 0)
			}
			add(i, ':', indexes[0])
			matches, next, contextEnd = matches+1, i+1, i+1+in.Context
		case i < contextEnd:
			add(i, '-', 0)
			next = i + 1
		}
	}
	return found, matches, nil
}

// around cuts a long line down to the part at an offset, so that it leaves room for other matches.
func around(line []byte, focus int) []byte {
	const before, most = 200, 1000
	if len(line) <= most {
		return line
	}
	start := min(max(focus-before, 0), len(line)-most)
	part := wholeCharacters(line[start : start+most])
	if start > 0 {
		part = "…" + part
	}
	if start+most < len(line) {
		part += "…"
	}
	return []byte(part)
}
