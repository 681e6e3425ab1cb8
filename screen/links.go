package screen

// linkID stands for a hyperlink's target in a pen. Zero is no link.
type linkID uint16

type linkTable struct{ targets []string }

func (t *linkTable) target(id linkID) string {
	if id == 0 {
		return ""
	}
	return t.targets[id-1]
}
