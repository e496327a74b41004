package setupcheck

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/lockvet/lockvet/internal/keyclass"
)

// literals reads values that are written out in a package, also through variables that are set once.
type literals struct {
	info    *types.Info
	initial map[types.Object]ast.Expr
	// changed holds the initial values of variables that are assigned again.
	changed map[ast.Expr]bool
}

func newLiterals(info *types.Info, files []*ast.File) *literals {
	l := &literals{info, map[types.Object]ast.Expr{}, map[ast.Expr]bool{}}
	var written []ast.Expr
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ValueSpec:
				if len(node.Names) == len(node.Values) {
					for i, name := range node.Names {
						l.initial[info.Defs[name]] = node.Values[i]
					}
				}
			case *ast.AssignStmt:
				for i, target := range node.Lhs {
					if name, ok := target.(*ast.Ident); ok && info.Defs[name] != nil && len(node.Lhs) == len(node.Rhs) {
						l.initial[info.Defs[name]] = node.Rhs[i]
					} else {
						written = append(written, target)
					}
				}
			case *ast.IncDecStmt:
				written = append(written, node.X)
			case *ast.UnaryExpr:
				if node.Op == token.AND {
					written = append(written, node.X)
				}
			}
		}
	}
	for _, target := range written {
		for node := range ast.Preorder(target) {
			if name, ok := node.(*ast.Ident); ok && l.initial[info.Uses[name]] != nil {
				l.changed[l.initial[info.Uses[name]]] = true
			}
		}
	}
	return l
}

// resolve follows variables that are set once back to their value.
func (l *literals) resolve(e ast.Expr) ast.Expr {
	for {
		e = ast.Unparen(e)
		name, ok := e.(*ast.Ident)
		if !ok {
			return e
		}
		value := l.initial[l.info.Uses[name]]
		if value == nil || l.changed[value] || l.info.Types[e].Value != nil {
			return e
		}
		e = value
	}
}

func (l *literals) constant(e ast.Expr) constant.Value { return l.info.Types[l.resolve(e)].Value }

func (l *literals) text(e ast.Expr) (string, bool) {
	if value := l.constant(e); value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	return "", false
}

func (l *literals) texts(e ast.Expr) ([]string, bool) {
	list, ok := l.resolve(e).(*ast.CompositeLit)
	if !ok {
		return nil, l.info.Types[e].IsNil()
	}
	texts := make([]string, len(list.Elts))
	for i, element := range list.Elts {
		if texts[i], ok = l.text(element); !ok {
			return nil, false
		}
	}
	return texts, true
}

// class reads a literal of the runtime's Class.
func (l *literals) class(e ast.Expr) (class keyclass.Class, known bool) {
	literal, known := l.resolve(e).(*ast.CompositeLit)
	for i := 0; known && i < len(literal.Elts); i++ {
		value, isName := literal.Elts[i], i == 0
		if field, ok := value.(*ast.KeyValueExpr); ok {
			value, isName = field.Value, types.ExprString(field.Key) == "Name"
		}
		if isName {
			class.Name, known = l.text(value)
		} else {
			class.Words, known = l.texts(value)
		}
	}
	return class, known
}
