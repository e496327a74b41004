// Package ignore reads the comments that silence findings:
//
//	//lockvet:ignore RULE[,RULE...] reason
package ignore

import "github.com/lockvet/lockvet/internal/source"

// A Directive silences one rule on a run of lines. A comment that names several rules gives one for each.
type Directive struct {
	// At is the place of the comment.
	At   source.Pos
	Rule string
	// First and Last are the lines that it covers.
	First, Last int
	// Problem says what is wrong with a malformed comment, which silences nothing.
	Problem string
}

func (d Directive) covers(rule string, at source.Pos) bool {
	return d.First <= at.Line && at.Line <= d.Last && d.Rule == rule && d.At.File == at.File && d.Problem == ""
}

// A Set holds the directives of any number of files.
type Set []Directive

// Covering returns the directives that silence rule at that place.
func (s Set) Covering(rule string, at source.Pos) []Directive {
	var covering []Directive
	for _, d := range s {
		if d.covers(rule, at) {
			covering = append(covering, d)
		}
	}
	return covering
}
