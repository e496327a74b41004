package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/source"
)

// smallGeneratedFile is the size in bytes up to which generated code is read in any case: wiring is generated too.
const smallGeneratedFile = 24 << 10

// chooseBodies returns shallow copies of the files, with the bodies that do
// not matter removed so that no SSA is built for them, and the declarations that remain.
func (l *lowerer) chooseBodies() (files []*ast.File, decls []*ast.FuncDecl) {
	if l.Dependency && !slices.ContainsFunc(l.Files, func(f *ast.File) bool { return l.uses(f, opensResource) }) {
		return nil, nil
	}
	tests := l.chooseTests()
	for _, file := range l.Files {
		inTest := source.At(l.Fset, file.Package).InTest()
		skipFile := ast.IsGenerated(file) && (l.pkgName(l.Pkg) == model.EntClient ||
			file.FileEnd-file.FileStart > smallGeneratedFile && !l.uses(file, touchesResource))
		shallow := *file
		shallow.Decls = slices.Clone(file.Decls)
		for i, decl := range shallow.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Body == nil || fn.Name.Name == "_" {
				continue
			}
			if !skipFile && (!inTest || tests[fn]) && !isVast(fn.Body) {
				decls = append(decls, fn)
				continue
			}
			bare := *fn
			bare.Body = nil
			shallow.Decls[i] = &bare
		}
		files = append(files, &shallow)
	}
	return files, decls
}

// mostBranchesTimesVariables bounds a function, since building its SSA takes time and memory in proportion to that product.
const mostBranchesTimesVariables = 10_000_000

func isVast(body *ast.BlockStmt) bool {
	if size := int(body.End() - body.Pos()); size*size < 100*mostBranchesTimesVariables { // each takes ten bytes or more
		return false
	}
	branches, variables := 0, 0
	for node := range ast.Preorder(body) {
		switch node := node.(type) {
		case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.CaseClause:
			branches++
		case *ast.ValueSpec:
			variables++
		case *ast.AssignStmt:
			if node.Tok == token.DEFINE {
				variables++
			}
		}
	}
	return branches*variables > mostBranchesTimesVariables
}

// chooseTests picks the test functions that lock or begin by themselves, and the helpers that they use.
func (l *lowerer) chooseTests() map[*ast.FuncDecl]bool {
	declared := map[types.Object]*ast.FuncDecl{}
	for _, file := range l.Files {
		if !source.At(l.Fset, file.Package).InTest() {
			continue
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				declared[l.Info.Defs[fn.Name]] = fn
			}
		}
	}
	chosen := map[*ast.FuncDecl]bool{}
	var choose func(fn *ast.FuncDecl)
	choose = func(fn *ast.FuncDecl) {
		if fn == nil || chosen[fn] {
			return
		}
		chosen[fn] = true
		for node := range ast.Preorder(fn.Body) {
			if id, ok := node.(*ast.Ident); ok {
				choose(declared[l.Info.Uses[id]])
			}
		}
	}
	for _, fn := range declared {
		if l.uses(fn, func(row *model.Row) bool {
			return row.Does == model.Release || row.Does == model.Acquire || opensResource(row)
		}) {
			choose(fn)
		}
	}
	return chosen
}

func opensResource(row *model.Row) bool {
	switch row.Does {
	case model.Acquire:
		return !row.Has(model.Local)
	case model.Begin, model.Claim, model.Transact, model.NewLock:
		return true
	}
	return false
}

func touchesResource(row *model.Row) bool {
	return opensResource(row) || row.Does == model.Acquire || row.Does == model.Statement
}

// uses reports whether the syntax mentions a modelled function whose row matches.
func (l *lowerer) uses(root ast.Node, matches func(*model.Row) bool) bool {
	for node := range ast.Preorder(root) {
		id, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		if fn, ok := l.Info.Uses[id].(*types.Func); ok {
			if row := l.row(l.funcName(fn)); row != nil && matches(row) {
				return true
			}
		}
	}
	return false
}
