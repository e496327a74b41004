// Package spelling finds what a user meant to type.
package spelling

import (
	"fmt"
	"strings"
)

// maxLength keeps the comparison, which is quadratic, quick on input that is no name at all.
const maxLength = 512

// Nearest returns the first of the choices that are closest to word, or "" if there are none.
func Nearest(word string, choices []string) string {
	nearest, least := "", 0
	for _, choice := range choices {
		if d := Distance(word, choice); nearest == "" || d < least {
			nearest, least = choice, d
		}
	}
	return nearest
}

// Unknown words the complaint about a name of some kind that is not among the choices.
func Unknown(kind, word string, choices []string) string {
	complaint := fmt.Sprintf("unknown %s %.200q", kind, word)
	if nearest := Nearest(word, choices); nearest != "" {
		return fmt.Sprintf("%s; the nearest is %q", complaint, nearest)
	}
	return complaint
}

// Distance counts the bytes that must be added, dropped or changed to turn a into b, ignoring case.
func Distance(a, b string) int {
	a, b = strings.ToLower(a[:min(len(a), maxLength)]), strings.ToLower(b[:min(len(b), maxLength)])
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
