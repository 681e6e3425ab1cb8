package scenario

import "testing"

func TestTheListOfFailedTestsOfVersion1Opens(t *testing.T) {
	list, err := ReadLastFailed("testdata/last-failed-v1")
	if err != nil || len(list.Failed) != 1 || list.Failed[0] != (failedTest{"/suite/menu.yaml", "opens [theme=dark, 80x24]"}) {
		t.Errorf("got %+v, %v", list, err)
	}
}
