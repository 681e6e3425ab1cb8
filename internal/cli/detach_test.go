package cli

import (
	"fmt"
	"testing"
)

func TestDetachKeyIsFoundInEveryEncoding(t *testing.T) {
	keys, err := newDetachKeys("ctrl+]")
	if err != nil {
		t.Fatal(err)
	}
	for _, encoded := range []string{"\x1d", "\x1b[93;5u", "\x1b[93;133:1u", "\x1b[27;5;93~"} {
		if before, found := keys.cut(fmt.Appendf(nil, "a]%sb", encoded)); !found || string(before) != "a]" {
			t.Errorf("%q: got %q, %v", encoded, before, found)
		}
	}
	if _, found := keys.cut([]byte("]\x1b[93u\x1b[A")); found {
		t.Error("other keys detach")
	}
}
