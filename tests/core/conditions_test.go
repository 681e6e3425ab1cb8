package core

import "testing"

func TestAnotherTitleDoesNotEndAWait(t *testing.T) {
	s := start(t)
	s.Finished(`printf '\033]2;Splash\007'`)
	s.Fails("exited", "wait_for", args{"title": "Main"}, `it is "Splash"`)
}

func TestAFloodOfEqualLinesIsNotStable(t *testing.T) {
	s := start(t)
	// Each write leaves the same picture, one line further on.
	s.Script(`while :; do echo; sleep .01; done`, args{"dimensions": "10x1"})
	s.Fails("timeout", "wait_for", args{"stable": 1, "timeout": 1.2}, "stable")
}
