package scenario

import "strings"

// A few lines can multiply a file: a reference repeats its value, and each run repeats setup and teardown. The sizes
// here are worked out without writing anything out, so that such a file is refused at once.
const (
	maxRunBytes     = maxExpandedBytes
	maxAllRunsBytes = 256 << 20
	// valueBytes is what each value adds to its text.
	valueBytes = 64
)

// bulk is the size of some steps.
type bulk struct {
	bytes int
	// uses counts the references to each name of the matrix.
	uses map[string]int
}

func bulkOf(lists ...[]step) bulk {
	b := bulk{uses: map[string]int{}}
	for _, steps := range lists {
		for i := range steps {
			b.bytes += steps[i].arguments.size() + steps[i].want.size()
			for _, r := range steps[i].references() {
				if r.isMatrix() {
					b.uses[r.member()]++
				}
			}
		}
	}
	return b
}

// size counts a value as it is written.
func (v *value) size() int {
	bytes := valueBytes + len(v.name) + len(v.template.source)
	for i := range v.items {
		bytes += v.items[i].size()
	}
	return bytes
}

func (a axis) longestValue() (bytes int) {
	for _, chosen := range a.choices {
		bytes = max(bytes, len(chosen.value))
	}
	return bytes
}

// inheritedBytes is the size of what each test takes over from its file.
func (t *test) inheritedBytes() int {
	return len(t.Name) + len(strings.Join(t.Tags, "")) + nodeBytes*(len(t.Tags)+len(t.matrix))
}

// checkRunSizes takes each run to have the longest values of its matrix.
func (r *reader) checkRunSizes() error {
	shared, total := bulkOf(r.setup, r.teardown), 0
	for _, t := range r.tests {
		own := bulkOf(t.steps)
		run := shared.bytes + own.bytes + t.inheritedBytes()
		for _, a := range t.matrix {
			// The run's title has each value once more.
			run += (shared.uses[a.name] + own.uses[a.name] + 1) * a.longestValue()
		}
		if run > maxRunBytes {
			return r.mistake(t.at, "with setup, teardown and the matrix written out, the test passes the limit of %d MiB",
				maxRunBytes>>20)
		}
		if total += run * r.countCells(t.matrix); total > maxAllRunsBytes {
			return r.mistake(t.at,
				"with setup, teardown and the matrix written out for each run, the file passes the limit of %d MiB; split it",
				maxAllRunsBytes>>20)
		}
	}
	return nil
}

// charge counts bytes that the file has grown by, at a place that repeats them.
func (r *reader) charge(at position, bytes int, repeated string) error {
	if r.expandedBytes += bytes; r.expandedBytes > maxExpandedBytes {
		return r.mistake(at, "with %s written out, the file passes the limit of %d MiB", repeated, maxExpandedBytes>>20)
	}
	return nil
}
