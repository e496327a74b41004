package analyzers_test

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/lockvet/lockvet/analyzers/leasecheck"
	"github.com/lockvet/lockvet/analyzers/lockorder"
	"github.com/lockvet/lockvet/analyzers/spinretry"
	"github.com/lockvet/lockvet/analyzers/txscope"
	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/source"
)

// fixtures returns the fixtures' module, with its dependencies downloaded: analysistest turns the proxy off.
func fixtures(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs("../testdata/src")
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "-C", dir, "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("go mod download: %v\n%s", err, out)
	}
	return dir
}

// TestFixtures runs every rule on every fixture, with the strict ones on below strict/.
// A "want" comment expects a finding as usual. A "wired" comment expects one that
// another package reports, since only that knows which implementations are used.
func TestFixtures(t *testing.T) {
	dir := fixtures(t)
	base := engine.New(func(pkgDir string) (*config.Config, error) {
		cfg := config.Default()
		cfg.Strict = strings.HasPrefix(pkgDir, filepath.Join(dir, "strict"))
		return cfg, nil
	})
	var mu sync.Mutex
	var wired []finding.Finding
	all := &analysis.Analyzer{
		Name: "all", Doc: "gathers the findings of all rules",
		Requires: []*analysis.Analyzer{lockorder.New(base), txscope.New(base), spinretry.New(base), leasecheck.New(base)},
	}
	all.Run = func(pass *analysis.Pass) (any, error) {
		for _, rules := range all.Requires {
			for _, f := range pass.ResultOf[rules].(*finding.Outcome).Findings {
				if !report(pass, f) {
					mu.Lock()
					wired = append(wired, f)
					mu.Unlock()
				}
			}
		}
		return nil, nil
	}
	var faults strings.Builder
	log.SetOutput(&faults)
	defer log.SetOutput(os.Stderr)
	analysistest.Run(t, dir, all, "./...")
	if faults.Len() > 0 {
		t.Error(faults.String())
	}

	wired = finding.Distinct(wired)
	for at, pattern := range wiredComments(t, dir) {
		count := len(wired)
		wired = slices.DeleteFunc(wired, func(f finding.Finding) bool {
			return f.At.File == at.File && f.At.Line == at.Line && pattern.MatchString(f.Text())
		})
		if len(wired) == count {
			t.Errorf("%s:%d: no importer reported %q", at.File, at.Line, pattern)
		}
	}
	for _, f := range wired {
		t.Errorf("%s:%d: unexpected finding from an importer: %s", f.At.File, f.At.Line, f.Text())
	}
}

// report passes on a finding if it lies in the package's own files.
func report(pass *analysis.Pass, f finding.Finding) bool {
	for _, file := range pass.Files {
		lines := pass.Fset.File(file.Pos())
		for line := range lines.LineCount() { // cgo's files have other names and lines than the user's
			if at := source.At(pass.Fset, lines.LineStart(line+1)); at.File == f.At.File && at.Line == f.At.Line {
				pass.Reportf(lines.LineStart(line+1), "%s", f.Text())
				return true
			}
		}
	}
	return false
}

func wiredComments(t *testing.T, dir string) map[source.Pos]*regexp.Regexp {
	t.Helper()
	comment := regexp.MustCompile("// wired `(.*)`")
	patterns := map[source.Pos]*regexp.Regexp{}
	err := filepath.WalkDir(dir, func(file string, _ os.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".go" {
			return err
		}
		text, err := os.ReadFile(file)
		for i, line := range strings.Split(string(text), "\n") {
			if match := comment.FindStringSubmatch(line); match != nil {
				patterns[source.Pos{File: file, Line: i + 1}] = regexp.MustCompile(match[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return patterns
}

func TestEachAnalyzerWorksAlone(t *testing.T) {
	dir := fixtures(t)
	for fixture, analyzer := range map[string]*analysis.Analyzer{
		"cycle/listener-cross-package": lockorder.Analyzer,
		"early-unlock/local-mutex":     txscope.Analyzer,
		"spin/trylock-gosched":         spinretry.Analyzer,
		"no-expiry/zero-ttl":           leasecheck.Analyzer,
	} {
		t.Run(analyzer.Name, func(t *testing.T) { analysistest.Run(t, dir, analyzer, "./"+fixture+"/...") })
	}
}
