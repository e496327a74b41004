package ignore

import (
	"go/ast"
	"go/token"
	"regexp"
	"strings"
	"sync"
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
		lines := sync.OnceValue(func() *outline { return newOutline(fset, file) })
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if !strings.Contains(comment.Text, "lockvet:") {
					continue
				}
				for _, d := range read(comment.Text) {
					d.At = source.At(fset, comment.Pos())
					d.First, d.Last = lines().scope(group, comment)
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
