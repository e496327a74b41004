package value

import (
	"slices"
	"strconv"
	"strings"
)

// Wildcard stands in a template for text that is not known.
const Wildcard = "*"

// longestConcat bounds the pieces of a text that is built in a loop or by recursion.
const longestConcat = 32

// Pieces returns the parts of a text in order.
func (v *Value) Pieces() []*Value {
	var pieces []*Value
	for ; v.Form == Concat; v = v.A {
		pieces = append(pieces, v.B)
	}
	pieces = append(pieces, v)
	slices.Reverse(pieces)
	return pieces
}

// Concat joins texts, in one form for all ways of grouping them.
func (t *Table) Concat(texts ...*Value) *Value {
	var pieces []*Value
	for _, text := range texts {
		for _, piece := range text.Pieces() {
			switch last := len(pieces) - 1; {
			case piece.Form == Text && piece.Name == "":
			case piece.Form == Text && last >= 0 && pieces[last].Form == Text && len(pieces[last].Name) < 1024:
				pieces[last] = t.Text(pieces[last].Name + piece.Name)
			default:
				pieces = append(pieces, piece)
			}
		}
	}
	if len(pieces) == 0 {
		return t.Text("")
	}
	if len(pieces) > longestConcat {
		return t.Of(Unknown, t.List(texts...))
	}
	joined := pieces[0]
	for _, piece := range pieces[1:] {
		joined = t.Make(Term{Form: Concat, A: joined, B: piece})
	}
	return joined
}

// Template returns what is known of a text, such as stock:*. It is empty if nothing is.
func (v *Value) Template() string {
	var text strings.Builder
	literal := false
	for _, piece := range v.Pieces() {
		if piece.Form == Text {
			text.WriteString(piece.Name)
			literal = literal || strings.Trim(piece.Name, ":/.{}_-|#* ") != ""
		} else if !strings.HasSuffix(text.String(), Wildcard) {
			text.WriteString(Wildcard)
		}
	}
	if !literal {
		return ""
	}
	return text.String()
}

// A Verb is one directive of a format.
type Verb struct {
	// Before is the literal text in front of it.
	Before string
	Letter byte
	// Plain says that it has no flag, width or precision.
	Plain bool
	// GoSyntax says that it has the # flag.
	GoSyntax bool
	// Arg is the index of the operand.
	Arg int
}

// ParseFormat splits a format of package fmt into its directives and the text after the last.
func ParseFormat(format string) (verbs []Verb, tail string) {
	next := 0
	for {
		before, rest, found := strings.Cut(format, "%")
		tail += before
		end := strings.IndexFunc(rest, func(r rune) bool { return !strings.ContainsRune("+-# 0123456789.*[]", r) })
		if !found || end < 0 {
			return verbs, tail
		}
		format = rest[end+1:]
		if rest[end] == '%' {
			tail += "%"
			continue
		}
		modifiers := rest[:end]
		next += strings.Count(modifiers, "*")
		if open := strings.LastIndexByte(modifiers, '['); open >= 0 {
			if index, err := strconv.Atoi(strings.TrimSuffix(modifiers[open+1:], "]")); err == nil {
				next, modifiers = max(index-1, 0), modifiers[:open]
			}
		}
		verbs = append(verbs, Verb{tail, rest[end], modifiers == "", strings.Contains(modifiers, "#"), next})
		tail = ""
		next++
	}
}
