package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"

	"github.com/lockvet/lockvet/internal/model"
)

// DetachRelease wraps the context of the release on the site's line in context.WithoutCancel. The line must have
// exactly one such call, to a function that does nothing but release: any other might do work that ought to stop with its context.
func (s *Site) DetachRelease() *Fix {
	if v := s.pass.TypesInfo.FileVersions[s.file]; v != "" && version.Compare(v, "go1.21") < 0 {
		return nil
	}
	var contexts []ast.Expr
	for node := range ast.Preorder(s.decl) {
		call, ok := node.(*ast.CallExpr)
		if !ok || s.line(call.Lparen) != s.at.Line || s.row(call).Does != model.Release {
			continue
		}
		for _, arg := range call.Args {
			if types.TypeString(types.Unalias(s.pass.TypesInfo.TypeOf(arg)), nil) == "context.Context" {
				contexts = append(contexts, arg)
			}
		}
	}
	if len(contexts) != 1 {
		return nil
	}
	ctx := contexts[0]
	name, ok := s.contextPackage(ctx.Pos())
	if !ok {
		return nil
	}
	return &Fix{
		Title: "Release with context.WithoutCancel",
		Edits: []Edit{s.insert(ctx.Pos(), name+".WithoutCancel("), s.insert(ctx.End(), ")")},
	}
}

// contextPackage returns the name that means package context at pos.
func (s *Site) contextPackage(pos token.Pos) (string, bool) {
	for _, spec := range s.file.Imports {
		imported := s.pass.TypesInfo.PkgNameOf(spec)
		if imported != nil && imported.Imported().Path() == "context" && s.meaning(imported.Name(), pos) == imported {
			return imported.Name(), true
		}
	}
	return "", false
}
