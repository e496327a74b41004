package vettool

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/fix"
	"github.com/lockvet/lockvet/internal/rules"
	"github.com/lockvet/lockvet/internal/source"
)

// emit gives the go command a package's findings, in the form that it asked for.
func emit(u *unitConfig, opts *options, findings []finding.Finding, stdout, stderr io.Writer) error {
	var out []byte
	var err error
	switch {
	case opts.fix:
		out, err = emitFixes(u, opts.diff, finding.Fixes(findings))
	case opts.json:
		out, err = json.MarshalIndent(tree(u.ID, findings), "", "\t")
		out = append(out, '\n')
	case len(findings) > 0:
		for _, f := range findings {
			_, _ = fmt.Fprintf(stderr, "%s: %s\n", place(f.At), f.Text())
		}
		return errFindings
	}
	if err != nil {
		return err
	}
	if u.Stdout != "" {
		return os.WriteFile(u.Stdout, out, 0o666)
	}
	_, err = stdout.Write(out)
	return err
}

// emitFixes returns the fixes as a diff, or leaves the fixed files for the go command to put in place.
func emitFixes(u *unitConfig, asDiff bool, fixes []*fix.Fix) ([]byte, error) {
	changes, err := fix.Changes(fixes)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if asDiff {
		for _, change := range changes {
			out.Write(change.Diff(change.File))
		}
		return out.Bytes(), nil
	}
	if u.FixArchive == "" {
		return nil, errors.New("the go command named no archive for the fixes: run lockvet -fix")
	}
	archive := zip.NewWriter(&out)
	for _, change := range changes {
		file, err := archive.Create(change.File)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(change.After); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return nil, os.WriteFile(u.FixArchive, out.Bytes(), 0o666)
}

// The JSON that every vet tool prints.
type (
	diagnostic struct {
		Category string `json:"category"`
		remark
		Fixes   []suggestedFix `json:"suggested_fixes,omitempty"`
		Related []remark       `json:"related,omitempty"`
	}
	remark struct {
		Posn    string `json:"posn"`
		End     string `json:"end"`
		Message string `json:"message"`
	}
	suggestedFix struct {
		Message string     `json:"message"`
		Edits   []textEdit `json:"edits"`
	}
	textEdit struct {
		Filename string `json:"filename"`
		Start    int    `json:"start"`
		End      int    `json:"end"`
		New      string `json:"new"`
	}
)

// tree groups findings by package and analyzer.
func tree(id string, findings []finding.Finding) map[string]map[string][]diagnostic {
	if len(findings) == 0 {
		return map[string]map[string][]diagnostic{}
	}
	byAnalyzer := map[string][]diagnostic{}
	for _, f := range findings {
		d := diagnostic{Category: f.Rule, remark: remark{place(f.At), place(f.At), f.Text()}}
		for _, step := range f.Steps {
			d.Related = append(d.Related, remark{place(step.At), place(step.At), step.Note})
		}
		if f.Fix != nil {
			suggested := suggestedFix{Message: f.Fix.Title}
			for _, edit := range f.Fix.Edits {
				suggested.Edits = append(suggested.Edits, textEdit{edit.At.File, edit.Offset, edit.Offset, edit.Text})
			}
			d.Fixes = []suggestedFix{suggested}
		}
		rule, _ := rules.Named(f.Rule) // Only known rules are reported.
		byAnalyzer[rule.Analyzer] = append(byAnalyzer[rule.Analyzer], d)
	}
	return map[string]map[string][]diagnostic{id: byAnalyzer}
}

func place(at source.Pos) string { return fmt.Sprintf("%s:%d:%d", at.File, at.Line, at.Col) }
