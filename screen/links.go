package screen

const (
	maxLinkBytes = 4096
	// A screen can show this many different links, with this much text between them. Further ones are plain text.
	maxLinks          = 1<<16 - 1
	maxLinkTableBytes = 4 << 20
	// linkSweepBytes is how much is added between sweeps, with linkOverhead for each link.
	linkSweepBytes = 256 << 10
	linkOverhead   = 64
)

// linkID stands for a hyperlink's target in a pen. Zero is no link.
type linkID uint16

// linkTable holds the targets of the links on the screens. Lines carry their own, so history needs no entries.
type linkTable struct {
	targets []string
	ids     map[string]linkID
	free    []linkID
	bytes   int
	added   int  // since the last sweep
	closed  bool // the terminal has no links
}

func (t *linkTable) target(id linkID) string {
	if id == 0 {
		return ""
	}
	return t.targets[id-1]
}

// intern returns a target's ID, which is zero if the table is full.
func (t *linkTable) intern(target string) linkID {
	if target == "" || t.closed {
		return 0
	}
	if id, ok := t.ids[target]; ok {
		return id
	}
	t.added += len(target) + linkOverhead
	if len(t.ids) == maxLinks || t.bytes+len(target) > maxLinkTableBytes {
		return 0
	}
	if t.ids == nil {
		t.ids = map[string]linkID{}
	}
	if len(t.free) == 0 {
		t.targets = append(t.targets, "")
		t.free = append(t.free, linkID(len(t.targets)))
	}
	id := t.free[len(t.free)-1]
	t.free = t.free[:len(t.free)-1]
	t.targets[id-1], t.ids[target] = target, id
	t.bytes += len(target)
	return id
}

// sweep forgets the links that neither the pen nor any row uses, if enough were added to make that worth its time.
func (t *linkTable) sweep(current linkID, screens ...[]*row) {
	if t.added < linkSweepBytes {
		return
	}
	t.added = 0
	used := make([]bool, len(t.targets)+1)
	used[current] = true
	for _, rows := range screens {
		for _, r := range rows {
			for x := 0; r.styled && x < r.used; x++ {
				used[r.pens[x].link] = true
			}
		}
	}
	for target, id := range t.ids {
		if !used[id] {
			delete(t.ids, target)
			t.targets[id-1], t.free = "", append(t.free, id)
			t.bytes -= len(target)
		}
	}
}
