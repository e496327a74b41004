// Package baseline records a project's known findings, so that only new ones fail.
package baseline

import (
	"cmp"
	"go/scanner"
	"go/token"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/sourcetext"
	"github.com/lockvet/lockvet/internal/stored"
)

var header = stored.Header{Kind: "lockvet baseline", Version: 1}

type document struct {
	stored.Header
	Findings []Entry `json:"findings"`
}

// An Entry identifies a finding by what stays the same when lines move, even to another
// file of the package. It leaves out the message, which names lines and improves with time.
type Entry struct {
	Rule     string `json:"rule"`
	Package  string `json:"package"`
	Function string `json:"function"`
	// Code is the line without its comments and spacing.
	Code string `json:"code"`
}

// Identify returns the entry of each finding. portable turns a file's name into its import path and base name.
func Identify(findings []finding.Finding, files sourcetext.Files, portable func(file string) string) []Entry {
	entries := make([]Entry, len(findings))
	for i, f := range findings {
		entries[i] = Entry{f.Rule, path.Dir(portable(f.At.File)), files.Function(f.At), tokens(files.Line(f.At))}
	}
	return entries
}

func tokens(line string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(line)), []byte(line), nil, 0)
	var code strings.Builder
	wasWord := false
	for {
		_, kind, text := s.Scan()
		if kind == token.EOF {
			// JSON holds nothing else. A //line comment can point into a file in any encoding.
			return strings.ToValidUTF8(code.String(), "\ufffd")
		}
		if text == "\n" {
			continue
		}
		isWord := kind.IsLiteral() || kind.IsKeyword()
		if isWord && wasWord {
			code.WriteByte(' ')
		}
		code.WriteString(cmp.Or(text, kind.String()))
		wasWord = isWord
	}
}

// Write stores entries, sorted so that the file changes no more than they do.
func Write(out io.Writer, entries []Entry) error {
	sorted := append([]Entry{}, entries...)
	slices.SortFunc(sorted, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Code, b.Code))
	})
	return stored.Write(out, document{header, sorted})
}

// A Baseline counts the known findings of each identity.
type Baseline map[Entry]int

// Read reads a file that [Write] made.
func Read(file string) (Baseline, error) {
	doc, err := stored.Read[document](file, header)
	if err != nil {
		return nil, err
	}
	known := Baseline{}
	for _, entry := range doc.Findings {
		known[entry]++
	}
	return known, nil
}

// New returns the findings that are not known, given the entry of each. If a function has more
// identical ones than it had, all of them are returned, since any might be the new one.
func (b Baseline) New(findings []finding.Finding, entries []Entry) []finding.Finding {
	found := Baseline{}
	for _, entry := range entries {
		found[entry]++
	}
	var fresh []finding.Finding
	for i, f := range findings {
		if found[entries[i]] > b[entries[i]] {
			fresh = append(fresh, f)
		}
	}
	return fresh
}
