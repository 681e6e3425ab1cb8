package discovery

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestFirstFormatOpens(t *testing.T) {
	sample, err := os.Open("testdata/control.json")
	if err != nil {
		t.Fatal(err)
	}
	defer sample.Close()
	if record, err := decode(sample); err != nil || record.PID != 4242 || record.URL() != "http://127.0.0.1:50051" || record.Token == "" {
		t.Errorf("got %+v, %v", record, err)
	}
}

func TestSharedFolderIsRefusedAndLeftAsItIs(t *testing.T) {
	dir := t.TempDir()
	if err := os.Chmod(dir, fs.ModeSticky|0o777); err != nil {
		t.Fatal(err)
	}
	refusal := Home(dir).Prepare()
	if info, err := os.Stat(dir); refusal == nil || err != nil || info.Mode().Perm() != 0o777 {
		t.Errorf("Prepare gave %v, and left %v, %v", refusal, info, err)
	}
}

func TestWithdrawLeavesAnotherDaemonsFile(t *testing.T) {
	home := Home(t.TempDir())
	if err := home.Publish(Record{PID: 2, Port: 2, Token: "new"}); err != nil {
		t.Fatal(err)
	}
	home.Withdraw(Record{PID: 1, Port: 1, Token: "old"})
	if record, err := home.Read(); err != nil || record.Token != "new" {
		t.Errorf("got %+v, %v", record, err)
	}
}

func TestRestorerLeavesAFolderThatIsNoLongerItsOwn(t *testing.T) {
	home := Home(t.TempDir())
	take := func() {
		release, err := home.Take(t.Context(), DaemonLock, func() error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(release)
	}
	take()
	restore := home.Restorer(Record{PID: 1, Port: 1, Token: "t"})
	if err := os.RemoveAll(string(home)); err != nil {
		t.Fatal(err)
	}
	take()
	restore()
	if record, err := home.Read(); err == nil {
		t.Errorf("it published %v", record)
	}
}

func TestARecordNeedsEachOfItsParts(t *testing.T) {
	for _, content := range []string{`{"port":1,"token":"t"}`, `{"pid":-1,"port":1,"token":"t"}`, `{"pid":1,"token":"t"}`, `{"pid":1,"port":1}`} {
		if _, err := decode(strings.NewReader(content)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s gives %v", content, err)
		}
	}
}
