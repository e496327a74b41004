package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// declarations holds what packages declare, by full name. They are read from syntax alone, so
// that a name is found under any build tags and in a package that does not compile.
type declarations struct {
	functions map[string]function
	// variables holds package variables and struct fields.
	variables map[string]bool
}

type function struct {
	isMethod bool
	// parameters holds the type of each.
	parameters []ast.Expr
}

func (d declarations) add(p *packages.Package) {
	fset := token.NewFileSet()
	for _, name := range slices.Concat(p.GoFiles, p.IgnoredFiles) {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		// The driver reports syntax errors. What could be parsed is enough here.
		file, _ := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
		if file == nil {
			continue
		}
		for _, decl := range file.Decls {
			d.addDecl(p.PkgPath+".", decl)
		}
	}
}

func (d declarations) addDecl(prefix string, decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() > 0 {
			prefix += typeName(decl.Recv.List[0].Type) + "."
		}
		d.functions[prefix+decl.Name.Name] = newFunction(decl.Type, decl.Recv != nil)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				d.addMembers(prefix+spec.Name.Name+".", spec.Type)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					d.variables[prefix+name.Name] = true
					d.addMembers(prefix+name.Name+".", spec.Type)
				}
			}
		}
	}
}

func (d declarations) addMembers(prefix string, t ast.Expr) {
	switch t := t.(type) {
	case *ast.InterfaceType:
		for _, method := range t.Methods.List {
			if signature, ok := method.Type.(*ast.FuncType); ok && len(method.Names) == 1 {
				d.functions[prefix+method.Names[0].Name] = newFunction(signature, true)
			}
		}
	case *ast.StructType:
		for _, field := range t.Fields.List {
			if len(field.Names) == 0 {
				d.variables[prefix+typeName(field.Type)] = true
			}
			for _, name := range field.Names {
				d.variables[prefix+name.Name] = true
				d.addMembers(prefix+name.Name+".", field.Type)
			}
		}
	}
}

func newFunction(signature *ast.FuncType, isMethod bool) function {
	f := function{isMethod: isMethod}
	for _, field := range signature.Params.List {
		f.parameters = append(f.parameters, slices.Repeat([]ast.Expr{field.Type}, max(len(field.Names), 1))...)
	}
	return f
}

// typeName returns the bare name in a receiver's or an embedded field's type.
func typeName(t ast.Expr) string {
	for node := range ast.Preorder(t) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			return node.Sel.Name
		case *ast.Ident:
			return node.Name
		}
	}
	return ""
}
