package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestChildrenAreFoundWithoutTheKernelsListWhateverTheirName(t *testing.T) {
	odd := filepath.Join(t.TempDir(), "a) R 1 (b")
	if err := os.Symlink("/bin/sh", odd); err != nil {
		t.Fatal(err)
	}
	child := exec.Command(odd, "-c", "read x")
	stdin, _ := child.StdinPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stdin.Close(); _ = child.Wait() }()
	var reader Reader
	if got := reader.appendChildrenByScan(nil, os.Getpid()); !slices.Equal(got, []int{child.Process.Pid}) {
		t.Errorf("children are %v, want %d", got, child.Process.Pid)
	}
	if stat := reader.Stat(child.Process.Pid, child.Process.Pid); stat.Threads != 1 {
		t.Errorf("stat is %+v", stat)
	}
}
