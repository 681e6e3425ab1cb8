package tools

import (
	"slices"
	"testing"
)

func TestOneToolsetsChangesDoNotReachAnother(t *testing.T) {
	for _, name := range ToolsetNames() {
		if _, err := Lookup(name); err != nil {
			t.Fatal(err)
		}
	}
	if got := names(Full().Tool("send_keys").Arguments); !slices.Contains(got, "view") {
		t.Errorf("full lost the view that classic leaves out: %q", got)
	}
	own := Full().Tool("get_line").Arguments[0]
	if other := classic().Tool("get_line").Arguments[0]; own.Description == other.Description {
		t.Errorf("full describes %s as classic does: %q", own.Name, own.Description)
	}
}
