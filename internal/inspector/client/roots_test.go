package client

import "testing"

func TestARootUnderTheHomeFolderNeedsOne(t *testing.T) {
	t.Setenv("HOME", "/home/user")
	if root, err := ParseRoot("~/notes"); err != nil || root.URI != "file:///home/user/notes" {
		t.Errorf("got %v, %v", root, err)
	}
	t.Setenv("HOME", "")
	if root, err := ParseRoot("~/notes"); err == nil {
		t.Errorf("without a home folder, got %v", root)
	}
}
