package ignore

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/rules"
	"github.com/lockvet/lockvet/internal/source"
)

func parse(t *testing.T, text string) Set {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", text, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	return Parse(fset, []*ast.File{file})
}

// Lines that call covered must be covered, and those that call exposed must not.
const scopes = `package p

// Whole is covered throughout.
//
//lockvet:ignore spin the reason
func Whole() {
	covered()
	go func() { covered() }()
}

func OnItsFirstLine() { //lockvet:ignore spin the reason
	covered()
}

func Lines() {
	exposed()
	covered() //lockvet:ignore spin the reason
	exposed()
	//lockvet:ignore spin the reason
	// goes on here
	covered().
		covered()
	exposed()
	//lockvet:ignore spin the reason
	if covered() {
		exposed()
	}
	// lockvet:ignore cycle, spin -- the reason
	covered(func() {
		exposed()
	})
	covered() //nolint:errcheck //lockvet:ignore spin the reason
	covered() /* lockvet:ignore spin the reason */
	exposed() //lockvet:ignore cycle another rule
	exposed() //lockvet:ignore spin
	if exposed() {
		exposed()
	} //lockvet:ignore spin the reason
	exposed()
	exposed("//lockvet:ignore spin in a string")
	//lockvet:ignore spin too far away

	exposed()
	//	//lockvet:ignore spin an example in prose
	exposed()
}
`

func TestScopes(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		set := parse(t, strings.ReplaceAll(scopes, "\n", ending))
		for i, line := range strings.Split(scopes, "\n") {
			got := len(set.Covering("spin", source.Pos{File: "a.go", Line: i + 1})) > 0
			if strings.Contains(line, "covered(") && !got || strings.Contains(line, "exposed(") && got {
				t.Errorf("line %d, %q: covered is %v", i+1, line, got)
			}
			if len(set.Covering("spin", source.Pos{File: "b.go", Line: i + 1})) > 0 {
				t.Errorf("line %d of another file is covered", i+1)
			}
		}
	}
}

func TestProblems(t *testing.T) {
	for comment, want := range map[string][]string{
		"//lockvet:ignore spin // one waiter":   {""},
		"//lockvet:ignore spin: one waiter":     {""},
		"//lockvet:ignore spin 只有一个":            {""},
		"//lockvet:ignore":                      {"no rule is named"},
		"//lockvet:ignore spin --":              {"no reason is given"},
		"/* lockvet:ignore spin */":             {"no reason is given"},
		"//lockvet:ignore spin,cylce one order": {"", `unknown rule "cylce"; the nearest is "cycle"`},
		"//lockvet:disable spin one waiter":     {`unknown directive "lockvet:disable"; the nearest is "lockvet:ignore"`},
		"// lockvet: this is prose":             nil,
		"// Write //lockvet:ignore to silence":  nil,
	} {
		var got []string
		for _, d := range parse(t, "package p\n"+comment) {
			got = append(got, d.Problem)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", comment, got, want)
		}
	}
}

// FuzzComment checks that a comment silences only known rules, for a reason, and only where it stands.
func FuzzComment(f *testing.F) {
	f.Add("lockvet:ignore spin,cycle one waiter")
	f.Add("nolint:errcheck // lockvet:ignore spin -- why")
	f.Add("lockvet:ignor")
	f.Fuzz(func(t *testing.T, text string) {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "a.go", "package p\nfunc f() {\nf()\nf() //"+text+"\nf()\n}", parser.ParseComments)
		if err != nil || strings.Contains(text, "\n") {
			t.Skip()
		}
		directives := Parse(fset, []*ast.File{file})
		if len(directives) == 0 && strings.HasPrefix(text, "lockvet:ignore") {
			t.Errorf("%q is passed over in silence", text)
		}
		for _, d := range directives {
			if d.At.Line != 4 || d.First != 4 || d.Last != 4 {
				t.Errorf("%q covers lines %d to %d", text, d.First, d.Last)
			}
			_, reason, _ := strings.Cut(strings.ReplaceAll(text, "\r", ""), d.Rule)
			if _, err := rules.Named(d.Rule); d.Problem == "" && (err != nil || strings.TrimSpace(reason) == "") {
				t.Errorf("%q silences %q", text, d.Rule)
			}
		}
	})
}
