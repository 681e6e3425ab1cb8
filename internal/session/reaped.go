package session

import (
	"fmt"
	"slices"
)

const maxReapings = 1000

type reaping struct {
	id, reason string
	// listed says that a listing has reported it, and relaunched that the ID was used again.
	listed, relaunched bool
}

// reapLog remembers why the server removed sessions, the newest last.
type reapLog []reaping

func (l *reapLog) add(id, reason string) {
	if len(*l) == maxReapings {
		*l = slices.Delete(*l, 0, 1)
	}
	*l = append(*l, reaping{id: id, reason: reason})
}

func (l reapLog) forget(id string) {
	for i := range l {
		l[i].relaunched = l[i].relaunched || l[i].id == id
	}
}

// explain returns a clause for an error message, or nothing.
func (l reapLog) explain(id string) string {
	for _, r := range slices.Backward(l) {
		if r.id == id && !r.relaunched {
			return ": it was reaped because " + r.reason
		}
	}
	return ""
}

func (l reapLog) explainLatest() string {
	if len(l) == 0 || l[len(l)-1].relaunched {
		return ""
	}
	return fmt.Sprintf(": %q was reaped because %s", l[len(l)-1].id, l[len(l)-1].reason)
}

func (l reapLog) takeUnlisted() map[string]string {
	reasons := map[string]string{}
	for i := range l {
		if !l[i].listed {
			reasons[l[i].id], l[i].listed = l[i].reason, true
		}
	}
	return reasons
}
