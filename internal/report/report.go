// Package report prints findings for people and for other programs.
package report

import (
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/sourcetext"
)

// A Report is the outcome of one run.
type Report struct {
	Findings []finding.Finding
	// Errors say what could not be analysed.
	Errors []string
	Files  sourcetext.Files
	// Dir is the working directory, and Repository the root of the checkout that holds it.
	// People read paths from the first, and code hosts from the second.
	Dir, Repository string
	Version         string
	Colour          bool
}

// Formats holds the ways to print a report, by name.
var Formats = map[string]func(*Report, io.Writer) error{
	"text":   (*Report).text,
	"json":   (*Report).json,
	"sarif":  (*Report).sarif,
	"github": (*Report).github,
}

// Relative returns the shorter of a file's own name and its name as seen from dir, with slashes.
func Relative(dir, file string) string {
	if relative, err := filepath.Rel(dir, file); err == nil && len(relative) < len(file) {
		file = relative
	}
	return filepath.ToSlash(file)
}

// Printable escapes what would start a new line or steer a terminal, since keys and source lines can hold anything.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\t' || unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// characterColumn converts Go's column, which counts bytes, into that of editors, which counts UTF-16 units.
func (r *Report) characterColumn(at source.Pos) int {
	line := r.Files.Line(at)
	if at.Col < 1 || at.Col > len(line)+1 {
		return max(at.Col, 1)
	}
	return len(utf16.Encode([]rune(line[:at.Col-1]))) + 1
}
