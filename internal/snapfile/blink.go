package snapfile

// IsBlinkOf says whether two pictures could be the two phases of a cursor that the program draws itself: they differ in
// one character's style, or in one character that is a blank in the other.
func (p *Picture) IsBlinkOf(other *Picture) bool {
	rows := rowsWithAnyDifference(other, p)
	if p.area != other.area || len(rows) != 1 {
		return false
	}
	these, those := p.row(rows[0]).columns(p.width, p.styled), other.row(rows[0]).columns(p.width, p.styled)
	differing := 0
	for x, this := range these {
		switch that := those[x]; {
		case this == that, this.secondHalf, that.secondHalf:
		case this.text != that.text && this.text != " " && that.text != " ":
			return false
		default:
			differing++
		}
	}
	return differing == 1
}
