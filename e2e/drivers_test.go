package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/drivertest"
	"github.com/lockvet/lockvet/internal/sourcetext"
)

// verdicts count findings by what the drivers must agree on: "file:line rule".
type verdicts map[string]int

var findingLine = regexp.MustCompile(`(?m)^(\S+\.go:\d+):\d+: .* \(([a-z-]+)\)$`)

// parseText reads findings in the compiler's format, which every driver can print.
func parseText(output string) verdicts {
	found := verdicts{}
	for _, match := range findingLine.FindAllStringSubmatch(output, -1) {
		found[filepath.ToSlash(filepath.Clean(match[1]))+" "+match[2]]++
	}
	return found
}

func (v verdicts) sorted() []string { return slices.Sorted(maps.Keys(v)) }

// A linter is golangci-lint with the plugin, and with a cache that starts empty.
type linter string

func buildLinter(t *testing.T) linter {
	dir := t.TempDir()
	drivertest.Must(t, ".", "go", "build", "-o", dir, "./gcl")
	t.Setenv("GOLANGCI_LINT_CACHE", t.TempDir())
	return linter(filepath.Join(dir, "gcl"))
}

// exampleConfig is the file that users are told to copy.
func exampleConfig(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(drivertest.Root(), "golangci", ".golangci.yml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (l linter) try(t *testing.T, dir string, args ...string) drivertest.Output {
	command := []string{string(l), "run", "--enable-only=lockvet", "--allow-parallel-runners", "--show-stats=false", "--output.json.path=stdout", "--path-mode=abs"}
	return drivertest.Run(t, dir, slices.Concat(command, args, []string{"./..."})...)
}

func (l linter) run(t *testing.T, dir string, args ...string) verdicts {
	t.Helper()
	out := l.try(t, dir, args...)
	var report struct {
		Issues []struct {
			Text string
			Pos  struct {
				Filename string
				Line     int
			}
		}
	}
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil || out.Code > 1 {
		t.Fatalf("golangci-lint exited with %d, %v:\n%s%s", out.Code, err, out.Stdout, out.Stderr)
	}
	found := verdicts{}
	for _, issue := range report.Issues {
		file := strings.TrimPrefix(issue.Pos.Filename, dir+string(filepath.Separator))
		one := parseText(fmt.Sprintf("%s:%d:1: %s", file, issue.Pos.Line, issue.Text))
		if len(one) != 1 || strings.HasPrefix(issue.Text, "lock") && strings.HasSuffix(strings.Fields(issue.Text)[0], ":") {
			t.Fatalf("an issue that is not a plain finding: %+v", issue)
		}
		found[one.sorted()[0]]++
	}
	return found
}

func TestDriversAgreeOnTheFixtures(t *testing.T) {
	lockvet, gcl, dir := drivertest.Build(t), buildLinter(t), drivertest.Fixtures()
	scratch := t.TempDir()
	drivertest.Write(t, scratch, "-- golangci.yml --\n"+exampleConfig(t)+"-- lockvet.yml --\nstrict: true\ndisable: unused-ignore\n")
	t.Setenv("LOCKVET_CONFIG", filepath.Join(scratch, "lockvet.yml"))

	out := drivertest.Run(t, dir, lockvet, "./...")
	if out.Code != 1 {
		t.Fatalf("lockvet exited with %d:\n%s", out.Code, out.Stderr)
	}
	// Only the standalone command compares programs.
	want := parseText(regexp.MustCompile(`(?m)^.*: across services .*$`).ReplaceAllString(out.Stdout, ""))
	if len(want) < 100 {
		t.Fatalf("only %d findings in the fixtures:\n%s", len(want), out.Stdout)
	}
	t.Logf("%d findings", len(want))

	for _, cache := range []string{"first", "second"} {
		vet := parseText(drivertest.Run(t, dir, "go", "vet", "-vettool="+lockvet, "./...").Stderr)
		for verdict, times := range vet {
			if times > 1 {
				t.Errorf("go vet's %s run printed %s %d times", cache, verdict, times)
			}
		}
		compare(t, dir, "go vet's "+cache+" run", vet, want)
		compare(t, dir, "golangci-lint's "+cache+" run", gcl.run(t, dir, "--config="+filepath.Join(scratch, "golangci.yml")), want)
	}
}

func compare(t *testing.T, dir, driver string, got, want verdicts) {
	t.Helper()
	for _, verdict := range want.sorted() {
		if got[verdict] == 0 {
			t.Errorf("%s lacks %s", driver, verdict)
		}
	}
	for _, verdict := range got.sorted() {
		file, _, _ := strings.Cut(verdict, ":")
		if want[verdict] == 0 && !(sourcetext.Files{}).Generated(filepath.Join(dir, file)) {
			t.Errorf("%s adds %s", driver, verdict)
		}
	}
}
