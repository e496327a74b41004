package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/source"
)

// DetachRelease wraps the context of the release on a line in context.WithoutCancel. It returns nil
// unless the line has exactly one such call, to a function that does nothing but release: any other
// function might do work that ought to stop with its context.
func DetachRelease(pass *analysis.Pass, table *model.Table, at source.Pos) *Fix {
	i := slices.IndexFunc(pass.Files, func(f *ast.File) bool { return pass.Fset.File(f.FileStart).Name() == at.File })
	if i < 0 || ast.IsGenerated(pass.Files[i]) {
		return nil
	}
	file := pass.Files[i]
	if v := pass.TypesInfo.FileVersions[file]; v != "" && version.Compare(v, "go1.21") < 0 {
		return nil
	}
	var contexts []ast.Expr
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok || pass.Fset.Position(call.Lparen).Line != at.Line || !releases(pass.TypesInfo, table, call) {
			continue
		}
		for _, arg := range call.Args {
			if types.TypeString(types.Unalias(pass.TypesInfo.TypeOf(arg)), nil) == "context.Context" {
				contexts = append(contexts, arg)
			}
		}
	}
	if len(contexts) != 1 {
		return nil
	}
	insert := func(pos token.Pos, text string) Edit {
		return Edit{source.At(pass.Fset, pos), pass.Fset.Position(pos).Offset, text}
	}
	ctx := contexts[0]
	name, ok := contextPackage(pass, file, ctx.Pos())
	if !ok {
		return nil
	}
	return &Fix{
		Title: "Release with context.WithoutCancel",
		Edits: []Edit{insert(ctx.Pos(), name+".WithoutCancel("), insert(ctx.End(), ")")},
	}
}

func releases(info *types.Info, table *model.Table, call *ast.CallExpr) bool {
	callee, ok := typeutil.Callee(info, call).(*types.Func)
	if !ok || callee.Pkg() == nil {
		return false
	}
	owner := callee.Pkg().Path()
	if receiver := callee.Signature().Recv(); receiver != nil {
		t := types.Unalias(receiver.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		named, ok := t.(*types.Named)
		if !ok {
			return false
		}
		owner += "." + named.Obj().Name()
	}
	row := table.Lookup(owner + "." + callee.Name())
	return row != nil && row.Does == model.Release
}

// contextPackage returns the name that means package context at pos.
func contextPackage(pass *analysis.Pass, file *ast.File, pos token.Pos) (string, bool) {
	for _, spec := range file.Imports {
		imported := pass.TypesInfo.PkgNameOf(spec)
		if imported == nil || imported.Imported().Path() != "context" {
			continue
		}
		if _, meant := pass.Pkg.Scope().Innermost(pos).LookupParent(imported.Name(), pos); meant == imported {
			return imported.Name(), true
		}
	}
	return "", false
}
