package ignore

import (
	"go/ast"
	"go/token"
)

// An outline tells what is on the lines of a file.
type outline struct {
	fset *token.FileSet
	// hasCode marks the lines on which a piece of code begins or ends.
	hasCode map[int]bool
	// starts holds the outermost function or statement that begins on each line.
	starts map[int]ast.Node
}

func newOutline(fset *token.FileSet, file *ast.File) *outline {
	o := &outline{fset, map[int]bool{}, map[int]ast.Node{}}
	for node := range ast.Preorder(file) {
		first := o.line(node.Pos())
		switch node.(type) {
		case *ast.Comment, *ast.CommentGroup:
			continue
		case *ast.FuncDecl, ast.Stmt:
			if o.starts[first] == nil {
				o.starts[first] = node
			}
		}
		o.hasCode[first], o.hasCode[o.line(node.End())] = true, true
	}
	return o
}

func (o *outline) line(pos token.Pos) int { return o.fset.Position(pos).Line }

// scope returns the lines that a comment covers: its own if code comes before it, and otherwise
// those of the code below. That is all of a function, but only the head of a statement with a block.
func (o *outline) scope(group *ast.CommentGroup, comment *ast.Comment) (first, last int) {
	first = o.line(comment.Pos())
	target := o.line(group.End()) + 1
	if o.hasCode[first] {
		target = first
	}
	switch node := o.starts[target].(type) {
	case *ast.FuncDecl:
		last = o.line(node.End())
	case nil, *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		last = target
	case ast.Stmt:
		last = o.line(endOfHead(node))
	}
	return first, last
}

func endOfHead(stmt ast.Stmt) token.Pos {
	for node := range ast.Preorder(stmt) {
		if block, ok := node.(*ast.BlockStmt); ok {
			return block.Lbrace
		}
	}
	return stmt.End()
}
