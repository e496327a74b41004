package finding

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/fix"
	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/rules"
	"github.com/lockvet/lockvet/internal/source"
)

// fixers look for the fix of a rule's finding. The first step of a leak is where the lock or the transaction was taken.
var fixers = map[string]func(*fix.Site, *Finding) *fix.Fix{
	rules.ReleaseContext: func(site *fix.Site, _ *Finding) *fix.Fix { return site.DetachRelease() },
	rules.LockLeak:       func(site *fix.Site, f *Finding) *fix.Fix { return site.UnlockBeforeReturn(f.Steps[0].At) },
	rules.TxLeak:         func(site *fix.Site, f *Finding) *fix.Fix { return site.DeferRollback(f.Steps[0].At) },
}

// Report hands the driver the findings that [Select] keeps.
func Report(pass *analysis.Pass, cfg *config.Config, ignores ignore.Set, findings []Finding) *Outcome {
	outcome := Select(cfg, ignores, findings)
	for i := range outcome.Findings {
		f := &outcome.Findings[i]
		if fixer := fixers[f.Rule]; fixer != nil {
			if site := fix.SiteOf(pass, model.NewTable(cfg.Models), f.At); site != nil {
				f.Fix = fixer(site, f)
			}
		}
		diagnostic := analysis.Diagnostic{Pos: position(pass, f.At), Category: f.Rule, Message: f.Text()}
		for _, step := range f.Steps {
			diagnostic.Related = append(diagnostic.Related, analysis.RelatedInformation{Pos: position(pass, step.At), Message: step.Note})
		}
		if f.Fix != nil {
			diagnostic.SuggestedFixes = []analysis.SuggestedFix{suggestion(pass, f.Fix)}
		}
		pass.Report(diagnostic)
	}
	return outcome
}

func suggestion(pass *analysis.Pass, f *fix.Fix) analysis.SuggestedFix {
	suggested := analysis.SuggestedFix{Message: f.Title}
	for _, edit := range f.Edits {
		pos := parsed(pass, edit.At)
		suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: pos, End: pos, NewText: []byte(edit.Text)})
	}
	return suggested
}

// parsed returns the position of a place in the pass's own files, or NoPos.
func parsed(pass *analysis.Pass, at source.Pos) token.Pos {
	for _, syntax := range pass.Files {
		file := pass.Fset.File(syntax.FileStart)
		if file.Name() != at.File || at.Line < 1 || at.Line > file.LineCount() {
			continue
		}
		if pos := file.LineStart(at.Line) + token.Pos(at.Col-1); source.At(pass.Fset, pos) == at {
			return pos
		}
	}
	return token.NoPos
}

// position returns a position that drivers print as at. For a place outside the
// pass's files it adds a stand-in file, with just enough lines and columns.
func position(pass *analysis.Pass, at source.Pos) token.Pos {
	if pos := parsed(pass, at); pos.IsValid() || at.Line < 1 {
		return pos
	}
	starts := make([]int, at.Line)
	for i := range starts {
		starts[i] = i
	}
	offset := at.Line - 1 + max(at.Col, 1) - 1
	file := pass.Fset.AddFile(at.File, -1, offset+1)
	file.SetLines(starts)
	return file.Pos(offset)
}
