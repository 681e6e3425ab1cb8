package client

import "testing"

func TestAFloodDropsOnlyItsOwnShelfsOldest(t *testing.T) {
	journal := NewJournal(nil)
	journal.note("first")
	for range maxShelfEntries + 10 {
		journal.add(Notifications, &Entry{})
	}
	entries, dropped := journal.Merged(Notifications, Log)
	if dropped != 10 || entries[0].Text != "first" || entries[1].Seq != 12 {
		t.Errorf("dropped %d, and kept %+v, %+v", dropped, entries[0], entries[1])
	}
}
