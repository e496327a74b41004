package ignore

import (
	"go/ast"
	"go/token"
	"regexp"
	"strings"
	"unicode"

	"github.com/lockvet/lockvet/internal/rules"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/spelling"
)

// syntax splits a comment into its verb, its rules and its reason. It also finds a
// directive that follows another tool's on the same line. An indented one is an example in prose.
var syntax = regexp.MustCompile(`(?s)^(?://[a-z]+:.*?\s)??/[/*] ?lockvet:(\w+)\s*((?:[^\s,:*]+\s*,\s*)*[^\s,:*]*)(.*)`)

// Parse returns the directives of files, malformed ones included.
func Parse(fset *token.FileSet, files []*ast.File) []Directive {
	var directives []Directive
	for _, file := range files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if !strings.Contains(comment.Text, "lockvet:") {
					continue
				}
				for _, d := range read(comment.Text) {
					d.At = source.At(fset, comment.Pos())
					d.First, d.Last = scope(fset, file, group, comment)
					directives = append(directives, d)
				}
			}
		}
	}
	return directives
}

func read(comment string) []Directive {
	match := syntax.FindStringSubmatch(comment)
	if match == nil {
		return nil
	}
	verb, reason := match[1], match[3]
	ids := strings.Fields(strings.ReplaceAll(match[2], ",", " "))
	switch {
	case verb != "ignore":
		return []Directive{{Problem: spelling.Unknown("directive", "lockvet:"+verb, []string{"lockvet:ignore"})}}
	case len(ids) == 0:
		return []Directive{{Problem: "no rule is named"}}
	}
	directives := make([]Directive, len(ids))
	for i, id := range ids {
		directives[i].Rule = id
		if _, err := rules.Named(id); err != nil {
			directives[i].Problem = err.Error()
		} else if !strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			directives[i].Problem = "no reason is given"
		}
	}
	return directives
}

// scope returns the lines that a comment covers: its own if code comes before it, and otherwise
// those of the code below. That is all of a function, but only the head of a statement with a block.
func scope(fset *token.FileSet, file *ast.File, group *ast.CommentGroup, comment *ast.Comment) (first, last int) {
	line := func(pos token.Pos) int { return fset.Position(pos).Line }
	first = line(comment.Pos())
	target := line(group.End()) + 1
	for node := range ast.Preorder(file) {
		switch node.(type) {
		case *ast.Comment, *ast.CommentGroup:
			continue
		}
		if line(node.Pos()) == first || line(node.End()) == first {
			target = first
			break
		}
	}
	for node := range ast.Preorder(file) {
		if line(node.Pos()) != target {
			continue
		}
		switch node := node.(type) {
		case *ast.FuncDecl:
			return first, line(node.End())
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
			return first, target
		case ast.Stmt:
			return first, line(endOfHead(node))
		}
	}
	return first, target
}

func endOfHead(stmt ast.Stmt) token.Pos {
	for node := range ast.Preorder(stmt) {
		if block, ok := node.(*ast.BlockStmt); ok {
			return block.Lbrace
		}
	}
	return stmt.End()
}
