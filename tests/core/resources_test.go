package core

import (
	"strings"
	"testing"
)

func TestNoSharedCacheMayKeepScreensOrTheirList(t *testing.T) {
	s := start(t)
	s.Launch("cat")
	s.Has(s.Request("resources/read", args{"uri": "tui://s/screen"}), args{"cacheScope": "private", "ttlMs": 0})
	s.Has(s.Request("resources/list", nil), args{"cacheScope": "private", "ttlMs": 0})
}

func TestReadingAMissingScreenSaysHowToStartOne(t *testing.T) {
	s := start(t)
	if refusal := s.Send("resources/read", args{"uri": "tui://s/screen"}).Reply().Error; refusal == nil || !strings.HasSuffix(refusal.Message, "; start one with launch_tui") {
		t.Errorf("got %+v", refusal)
	}
}
