package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestAFrontEndOffersOnlyWhatItHasWordsFor(t *testing.T) {
	err := Advise(SessionLimit.Errorf("it is 100%% full"),
		Try("close one with %s", Tool("close_session")), Try("give %s and %s", Argument("row"), Argument("col")), Try("raise %s", MaxSessions()), Try("see %s", Screen()))
	for want, vocabulary := range map[string]Vocabulary{
		"it is 100% full":                         {Tools: map[string]string{"close_session": ""}, Arguments: map[string]string{"row": "--row"}},
		"it is 100% full; close one with `close`": {Tools: map[string]string{"close_session": "`close`"}},
		"it is 100% full; give --row and --col":   {Arguments: map[string]string{"row": "--row", "col": "--col", "close_session": "wrong"}},
		"it is 100% full; raise $MAX, or see it":  {MaxSessions: "$MAX", Screen: "it"},
	} {
		if got := vocabulary.Explain(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAdviceChangesNeitherTextNorCodeNorCause(t *testing.T) {
	err := Advise(IOError.Errorf("read: %w", fs.ErrNotExist), Try("create it"))
	if err.Error() != "read: file does not exist" || CodeOf(err) != IOError || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%q, with the code %s", err, CodeOf(err))
	}
}

func TestTheOutermostRemedyThatCanBeWordedIsGiven(t *testing.T) {
	wrapped := InvalidArgument.Errorf("step 2: %w", fmt.Errorf("keys: %w", Advise(errors.New("too slow"), Try("wait"))))
	err := Advise(wrapped, Try("raise %s", Argument("timeout")))
	if got := (Vocabulary{}).Explain(err); got != "step 2: keys: too slow; wait" {
		t.Errorf("without the argument: %q", got)
	}
	if got := (Vocabulary{Arguments: map[string]string{"timeout": "-t"}}).Explain(err); got != "step 2: keys: too slow; raise -t" {
		t.Errorf("with it: %q", got)
	}
}

func TestAnEmptyMapLacksItsTermsAndANilOneInheritsThem(t *testing.T) {
	usual := Vocabulary{Tools: map[string]string{"t": "tool"}, Arguments: map[string]string{"a": "argument"}, MaxSessions: "limit", Screen: "screen"}
	err := Advise(errors.New("no"), Try("%s", Tool("t")), Try("%s", Argument("a")), Try("%s", MaxSessions()), Try("%s", Screen()))
	if got := VocabularyOf(t.Context(), usual).Explain(err); got != "no; tool, or argument, or limit, or screen" {
		t.Errorf("without a vocabulary: %q", got)
	}
	ctx := WithVocabulary(t.Context(), Vocabulary{Tools: map[string]string{}, Screen: "below"})
	if got := VocabularyOf(ctx, usual).Explain(err); got != "no; argument, or limit, or below" {
		t.Errorf("with one: %q", got)
	}
}
