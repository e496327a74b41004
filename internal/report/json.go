package report

import (
	"io"

	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/stored"
)

type (
	jsonReport struct {
		stored.Header
		Findings []jsonFinding `json:"findings"`
		Errors   []string      `json:"errors"`
	}
	jsonFinding struct {
		Rule string `json:"rule"`
		jsonRemark
		Source string       `json:"source"`
		Steps  []jsonRemark `json:"steps"`
		Fix    string       `json:"fix,omitempty"`
	}
	jsonRemark struct {
		File    string `json:"file"`
		Line    int    `json:"line"`
		Column  int    `json:"column"`
		Message string `json:"message"`
	}
)

func (r *Report) json(out io.Writer) error {
	remark := func(at source.Pos, message string) jsonRemark {
		return jsonRemark{Relative(r.Dir, at.File), at.Line, at.Col, message}
	}
	doc := jsonReport{stored.Header{Kind: "lockvet report", Version: 1}, []jsonFinding{}, append([]string{}, r.Errors...)}
	for _, f := range r.Findings {
		entry := jsonFinding{Rule: f.Rule, jsonRemark: remark(f.At, f.Text()), Source: r.Files.Line(f.At), Steps: []jsonRemark{}}
		for _, step := range f.Steps {
			entry.Steps = append(entry.Steps, remark(step.At, step.Note))
		}
		if f.Fix != nil {
			entry.Fix = f.Fix.Title
		}
		doc.Findings = append(doc.Findings, entry)
	}
	return stored.Print(out, doc)
}
