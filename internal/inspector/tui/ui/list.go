package ui

import "strconv"

// A List is a cursor over items that it does not hold. It draws only those in view.
type List struct {
	Cursor      int
	top, height int
}

// Key moves the cursor among count items.
func (l *List) Key(key string, count int) bool {
	switch key {
	case "up", "k":
		l.Cursor--
	case "down", "j":
		l.Cursor++
	case "pgup":
		l.Cursor -= max(1, l.height-1)
	case "pgdown":
		l.Cursor += max(1, l.height-1)
	case "home", "g":
		l.Cursor = 0
	case "end", "G":
		l.Cursor = count - 1
	case "1", "2", "3", "4", "5", "6", "7", "8", "9":
		if n := int(key[0] - '1'); n < count {
			l.Cursor = n
		}
	default:
		return false
	}
	l.Clamp(count)
	return true
}

// Clamp keeps the cursor on one of count items.
func (l *List) Clamp(count int) { l.Cursor = max(0, min(l.Cursor, count-1)) }

// View draws height rows. With numbered, the first nine items show the key that selects them.
func (l *List) View(count, width, height int, numbered bool, item func(i int) Line) []Line {
	l.Clamp(count)
	l.height = max(height, 1)
	l.top = max(0, min(l.top, l.Cursor, count-l.height), l.Cursor-l.height+1)
	var rows []Line
	for i := l.top; i < min(count, l.top+l.height); i++ {
		row := Text(Plain, "  ")
		if i == l.Cursor {
			row = Text(Plain, "▸ ")
		}
		if numbered && i < 9 {
			row = row.Add(Dim, strconv.Itoa(i+1)+" ")
		} else if numbered {
			row = row.Add(Plain, "  ")
		}
		if row = row.Join(item(i)).Fit(width); i == l.Cursor {
			row = row.Restyled(Selected)
		}
		rows = append(rows, row)
	}
	return Fill(rows, height)
}

// Position gives the cursor's place, as in "3/20".
func (l *List) Position(count int) Line {
	if count == 0 {
		return nil
	}
	return Text(Dim, strconv.Itoa(l.Cursor+1)+"/"+strconv.Itoa(count))
}
