package finding

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/source"
)

func at(line, col int) source.Pos { return source.Pos{File: "/p/a.go", Line: line, Col: col} }

func TestSelect(t *testing.T) {
	findings := []Finding{
		{Rule: "relock", At: at(9, 1), Bug: []string{"other"}},
		{Rule: "relock", At: at(9, 7)},
		{Rule: "relock", At: at(5, 1), Bug: []string{"x", "mu"}},
		{Rule: "lock-leak", At: at(3, 1), Bug: []string{"mu"}},
		{Rule: "coarse-key", At: at(1, 1)},
	}
	leak := ignore.Directive{At: at(3, 9), Rule: "lock-leak", First: 3, Last: 3}
	hidden := ignore.Directive{At: at(5, 9), Rule: "relock", First: 5, Last: 5}
	for _, c := range []struct {
		name, settings string
		ignores, used  ignore.Set
		want           []string
	}{
		{name: "the higher rule speaks, once a line", want: []string{"lock-leak:3", "relock:9"}},
		{name: "ignoring it uncovers nothing", ignores: ignore.Set{leak, hidden}, used: ignore.Set{leak}, want: []string{"relock:9"}},
		{name: "switching it off does", settings: "disable: lock-leak", want: []string{"relock:5", "relock:9"}},
		{name: "strict", settings: "strict: true", want: []string{"coarse-key:1", "lock-leak:3", "relock:9"}},
		{name: "excluded", settings: "exclude: a.go"},
	} {
		cfg, err := config.Parse("/p/.lockvet.yml", []byte(c.settings))
		if err != nil {
			t.Fatal(err)
		}
		outcome := Select(cfg, c.ignores, findings)
		var got []string
		for _, f := range outcome.Findings {
			got = append(got, fmt.Sprintf("%s:%d", f.Rule, f.At.Line))
		}
		if !slices.Equal(got, c.want) || !slices.Equal(outcome.Used, c.used) {
			t.Errorf("%s: got %v, using %v; want %v, using %v", c.name, got, outcome.Used, c.want, c.used)
		}
	}
}

func TestReportKeepsPlacesInAndOutsideThePass(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "/p/a.go", "package p\n\nvar x int\n", 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []analysis.Diagnostic
	pass := &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Report: func(d analysis.Diagnostic) { got = append(got, d) }}
	elsewhere := source.Pos{File: "/q/b.go", Line: 700, Col: 12}
	Report(pass, config.Default(), nil, []Finding{{Rule: "spin", At: elsewhere, Message: "it spins", Steps: []Step{{at(3, 5), "from here"}}}})

	if len(got) != 1 || got[0].Category != "spin" || got[0].Message != "it spins (spin)" || source.At(fset, got[0].Pos) != elsewhere {
		t.Fatalf("got %+v", got)
	}
	if name := file.Decls[0].(*ast.GenDecl).Specs[0].Pos(); got[0].Related[0].Pos != name {
		t.Errorf("the step is at %v, want %v", got[0].Related[0].Pos, name)
	}
}
