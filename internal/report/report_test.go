package report

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/sourcetext"
)

func TestUsersTextStaysText(t *testing.T) {
	root := t.TempDir()
	at := source.Pos{File: filepath.Join(root, "a b,c#.go"), Line: 2, Col: 9}
	if err := os.WriteFile(at.File, []byte("package p\r\n/*é\x1b*/ var x int\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	r := &Report{
		Findings: []finding.Finding{{Rule: "spin", At: at, Message: "{k}:100%\n::stop [a](b)", Steps: []finding.Step{{At: at, Note: "\x1b[2J"}}}},
		Files:    sourcetext.Files{},
		Dir:      root, Repository: filepath.Dir(root),
	}
	folder := filepath.Base(root)
	for format, wants := range map[string][]string{
		"text":   {"a b,c#.go:2:9: {k}:100%\\n::stop [a](b) (spin)\n      2 | /*é\\x1b*/ var x int\n          a b,c#.go:2:9: \\x1b[2J\n"},
		"github": {"::error file=" + folder + "/a b%2Cc#.go,line=2,col=8,title=lockvet spin::a b,c#.go:2:9: {k}:100%25\\n::stop [a](b) (spin)%0A"},
		"json":   {`"file": "a b,c#.go"`, `"message": "{k}:100%\n::stop [a](b) (spin)"`},
		"sarif":  {`"uri": "` + folder + `/a%20b,c%23.go"`, `"startColumn": 8`, `"text": "{{k}}:100%\n::stop [a\\](b) (spin)"`},
	} {
		var out strings.Builder
		if err := Formats[format](r, &out); err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q:\n%s", format, want, out.String())
			}
		}
		if strings.Contains(out.String(), "\x1b") {
			t.Errorf("%s has a raw escape character", format)
		}
	}
}

func TestColour(t *testing.T) {
	r := &Report{Findings: []finding.Finding{{Rule: "spin", At: source.Pos{File: "a.go", Line: 1, Col: 1}}}, Files: sourcetext.Files{}, Colour: true}
	var out strings.Builder
	if err := r.text(&out); err != nil || !strings.Contains(out.String(), "\x1b[31m(spin)\x1b[0m") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

// FuzzMessage checks that no key or file name adds a line to a report, steers a terminal or breaks its JSON.
func FuzzMessage(f *testing.F) {
	f.Add("a\r::error::b\u2028\x1b[2J\xff")
	f.Fuzz(func(t *testing.T, text string) {
		at := source.Pos{File: "f" + text, Line: 1, Col: 1}
		r := &Report{Findings: []finding.Finding{{Rule: "spin", At: at, Message: text, Steps: []finding.Step{{At: at, Note: text}}}}, Files: sourcetext.Files{}}
		for format, lines := range map[string]int{"text": 2, "github": 1, "json": 0, "sarif": 0} {
			var out bytes.Buffer
			if err := Formats[format](r, &out); err != nil {
				t.Fatal(err)
			}
			steers := bytes.ContainsFunc(out.Bytes(), func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
			if lines == 0 && !json.Valid(out.Bytes()) || lines > 0 && (steers || bytes.Count(out.Bytes(), []byte("\n")) != lines) {
				t.Errorf("%q breaks out in %s: %q", text, format, &out)
			}
		}
	})
}
