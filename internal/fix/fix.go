// Package fix writes and applies the edits that are certainly safe.
package fix

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/lockvet/lockvet/internal/source"
)

// A Fix is a set of edits that belong together.
type Fix struct {
	Title string
	Edits []Edit
}

// An Edit inserts Text at a place. Insertions cannot overlap, so any set of fixes can be applied together.
type Edit struct {
	At source.Pos
	// Offset is At as a count of bytes.
	Offset int
	Text   string
}

// A Change is the text of one file before and after its edits.
type Change struct {
	File          string
	Before, After []byte
}

// Changes applies fixes to the text of their files, and writes nothing.
func Changes(fixes []*Fix) ([]Change, error) {
	byFile := map[string][]Edit{}
	for _, fix := range fixes {
		for _, edit := range fix.Edits {
			byFile[edit.At.File] = append(byFile[edit.At.File], edit)
		}
	}
	var changes []Change
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		before, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		edits := byFile[file]
		slices.SortStableFunc(edits, func(a, b Edit) int { return a.Offset - b.Offset })
		var after []byte
		copied := 0
		// One edit may be the fix of several findings.
		for _, edit := range slices.Compact(edits) {
			if edit.Offset > len(before) {
				return nil, fmt.Errorf("%s changed while it was analysed", file)
			}
			after, copied = append(append(after, before[copied:edit.Offset]...), edit.Text...), edit.Offset
		}
		changes = append(changes, Change{file, before, append(after, before[copied:]...)})
	}
	return changes, nil
}

// Apply makes the edits of fixes in their files.
func Apply(fixes []*Fix) error {
	changes, err := Changes(fixes)
	for _, change := range changes {
		err = errors.Join(err, os.WriteFile(change.File, change.After, 0o666))
	}
	return err
}

// Diff returns the change as a unified diff of the file called name.
func (c Change) Diff(name string) []byte { return diff.Diff(name, c.Before, name, c.After) }
