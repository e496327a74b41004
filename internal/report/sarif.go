package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	manual "github.com/lockvet/lockvet/docs/rules"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/rules"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/stored"
)

// The part of SARIF 2.1.0 that lockvet writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		Help             sarifText `json:"help"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
		CodeFlows []sarifCodeFlow `json:"codeFlows,omitempty"`
	}
	sarifCodeFlow struct {
		ThreadFlows []sarifThreadFlow `json:"threadFlows"`
	}
	sarifThreadFlow struct {
		Locations []sarifStep `json:"locations"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine"`
				StartColumn int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
)

// sarifEscapes keep a key's braces from being read as a placeholder, and its brackets as a link.
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

func sarifMessage(text string) sarifText { return sarifText{Text: sarifEscapes.Replace(text)} }

func (r *Report) sarif(out io.Writer) error {
	invocation := sarifInvocation{ExecutionSuccessful: len(r.Errors) == 0}
	for _, message := range r.Errors {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifMessage(message)})
	}
	run := sarifRun{Invocations: []sarifInvocation{invocation}, ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "lockvet", Version: r.Version}
	for _, rule := range rules.All {
		page, err := manual.Page(rule.ID)
		if err != nil {
			return err
		}
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.ID, sarifText{Text: rule.Summary}, sarifText{page, page}})
	}
	for _, f := range r.Findings {
		run.Results = append(run.Results, r.sarifResult(f))
	}
	return stored.Print(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (r *Report) sarifResult(f finding.Finding) sarifResult {
	index := slices.IndexFunc(rules.All, func(rule rules.Rule) bool { return rule.ID == f.Rule })
	result := sarifResult{RuleID: f.Rule, RuleIndex: index, Level: "error", Message: sarifMessage(f.Text())}
	if rules.All[index].Strict {
		result.Level = "warning"
	}
	result.Locations = []sarifLocation{r.sarifLocation(f.At, "")}
	if len(f.Steps) == 0 {
		return result
	}
	// A flow that left out the faulty line would lead the reader past it.
	steps := f.Steps
	if !slices.ContainsFunc(steps, func(s finding.Step) bool { return s.At.File == f.At.File && s.At.Line == f.At.Line }) {
		steps = append(slices.Clip(steps), finding.Step{At: f.At, Note: rules.All[index].Summary})
	}
	var flow sarifThreadFlow
	for _, step := range steps {
		flow.Locations = append(flow.Locations, sarifStep{r.sarifLocation(step.At, step.Note)})
	}
	result.CodeFlows = []sarifCodeFlow{{[]sarifThreadFlow{flow}}}
	return result
}

func (r *Report) sarifLocation(at source.Pos, note string) sarifLocation {
	uri := url.URL{Path: Relative(r.Repository, at.File)}
	if filepath.IsAbs(uri.Path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	location := sarifLocation{Message: sarifMessage(note)}
	location.Physical.Artifact.URI = uri.String()
	location.Physical.Region.StartLine, location.Physical.Region.StartColumn = max(at.Line, 1), r.characterColumn(at)
	return location
}
