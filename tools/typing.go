package tools

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file turns the arguments of send_keys into strokes, and back into what is recorded of them.

func (in *sendKeysIn) check() (err error) {
	size := len(strings.Join(in.Sequence, "")) + len(*cmp.Or(in.Keys, new("")))
	switch mixed := len(in.Sequence) > 0; {
	case !mixed && in.Keys == nil && len(in.Press) == 0:
		return fault.InvalidArgument.Errorf("nothing to send; give keys (text to type), press (key names) or sequence (both)")
	case mixed && (in.Keys != nil || len(in.Press) > 0 || in.Raw || in.Paste):
		return fault.InvalidArgument.Errorf("sequence excludes keys, press, raw and paste; put all text and keys in it")
	case in.Raw && in.Paste:
		return fault.InvalidArgument.Errorf("raw and paste exclude each other; give one")
	case size > maxKeysBytes:
		return fault.InvalidArgument.Errorf("the keys are %d bytes long; the limit is 1 MiB", size)
	case mixed:
		err = in.readSequence()
	default:
		err = in.readKeysAndPress()
	}
	if err == nil && in.Expect != nil {
		in.expect, err = compileSought("expect", *in.Expect, match.Options{})
	}
	return err
}

func (in *sendKeysIn) readKeysAndPress() (err error) {
	if in.Keys != nil && (in.Raw || in.Paste) {
		in.pieces = input.AppendLines(nil, *in.Keys)
	} else if in.Keys != nil {
		in.pieces = input.AppendLines(nil, input.DecodeText(*in.Keys)...)
	}
	in.pressed = len(in.pieces)
	if in.pieces, err = input.AppendKeys(in.pieces, in.Press...); err != nil {
		return fault.InvalidArgument.Errorf("press: %w", err)
	}
	return in.checkCount()
}

func (in *sendKeysIn) readSequence() (err error) {
	for _, word := range in.Sequence {
		switch {
		case input.IsKeyName(word):
			if in.pieces, err = input.AppendKeys(in.pieces, word); err != nil {
				return fault.InvalidArgument.Errorf("sequence: %w", err)
			}
		case in.Escapes:
			in.pieces = input.AppendLines(in.pieces, input.DecodeText(word)...)
		default:
			in.pieces = input.AppendLines(in.pieces, word)
		}
		// Texts do not stand side by side, so this many pieces are too many keys.
		if len(in.pieces) > 2*input.MaxPresses+1 {
			break
		}
	}
	return in.checkCount()
}

func (in *sendKeysIn) checkCount() error {
	count := 0
	for _, piece := range in.pieces {
		if piece.Text == "" {
			count++
		}
	}
	if count > input.MaxPresses {
		return fault.Advise(fault.InvalidArgument.Errorf("%d keys would be pressed, counting each newline; the limit is %d", count, input.MaxPresses), session.UsePaste())
	}
	return nil
}

// strokes has one for each piece.
func (in *sendKeysIn) strokes() []session.Stroke {
	characters := 0
	for _, piece := range in.pieces {
		characters += utf8.RuneCountInString(piece.Text)
	}
	strokes := make([]session.Stroke, len(in.pieces))
	for i, piece := range in.pieces {
		strokes[i] = func(modes screen.Modes) [][]byte {
			switch {
			case piece.Text == "":
				return [][]byte{piece.Key.Encode(modes)}
			case in.Raw:
				return [][]byte{[]byte(piece.Text)}
			case in.Paste:
				return [][]byte{input.Paste(piece.Text, modes)}
			case characters > input.MaxTyped:
				return [][]byte{input.EncodeText(piece.Text, modes)}
			}
			return input.Keystrokes(piece.Text, modes)
		}
	}
	return strokes
}

// typed gives the arguments that say what was typed, with any password hidden. secret has an entry for each piece.
func (in *sendKeysIn) typed(secret []bool) (typed rawjson.Object) {
	keys, press, sequence := in.Keys, in.Press, in.Sequence
	switch {
	case !slices.Contains(secret, true):
	case len(sequence) > 0:
		sequence = in.hideInWords(0, secret, input.Key.Word)
	default:
		keys, press = new(in.hideInKeys(secret)), in.hideInWords(in.pressed, secret, input.Key.String)
	}
	if in.Keys != nil {
		typed = append(typed, rawjson.NewMember("keys", keys))
	}
	if len(press) > 0 {
		typed = append(typed, rawjson.NewMember("press", press))
	}
	if len(sequence) > 0 {
		typed = append(typed, rawjson.NewMember("sequence", sequence))
	}
	return typed
}

func (in *sendKeysIn) hideInKeys(secret []bool) string {
	var keys strings.Builder
	for i, piece := range in.pieces[:in.pressed] {
		switch text := shownText(piece.Text, secret[i]); {
		case text == "":
			keys.WriteByte('\n')
		case in.Raw || in.Paste:
			keys.WriteString(text)
		default:
			keys.WriteString(input.EscapeText(text))
		}
	}
	return keys.String()
}

func (in *sendKeysIn) hideInWords(from int, secret []bool, name func(input.Key) string) (words []string) {
	for i, piece := range in.pieces[from:] {
		word := shownText(piece.Text, secret[from+i])
		switch {
		case word != "" && in.Escapes:
			word = input.EscapeText(word)
		case word == "" && secret[from+i] && piece.Key.IsText():
			word = record.Hidden
		case word == "":
			word = name(piece.Key)
		}
		if word != record.Hidden || len(words) == 0 || words[len(words)-1] != record.Hidden {
			words = append(words, word)
		}
	}
	return words
}

// shownText keeps a password's own line end, which is no secret.
func shownText(text string, secret bool) string {
	if !secret || text == "" {
		return text
	}
	return record.Hidden + text[len(strings.TrimRight(text, "\r\n")):]
}
