package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/drivertest"
)

// TestLeakFixes takes the marked lines out of testdata/leaks.go.txt, and expects each driver to put them back.
// The leaks marked "stays" have no safe fix.
func TestLeakFixes(t *testing.T) {
	lockvet := drivertest.Build(t)
	sample, err := os.ReadFile(filepath.Join("testdata", "leaks.go.txt"))
	if err != nil {
		t.Fatal(err)
	}
	before := regexp.MustCompile(`(?m)^.* // added\n`).ReplaceAllString(string(sample), "")
	after := strings.ReplaceAll(string(sample), " // added", "")

	for name, c := range map[string]struct {
		ending  string
		command []string
	}{
		"standalone":      {"\n", []string{lockvet, "-fix"}},
		"standalone CRLF": {"\r\n", []string{lockvet, "-fix"}},
		"go vet":          {"\n", []string{"go", "vet", "-vettool=" + lockvet, "-fix"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			drivertest.Write(t, dir, "-- go.mod --\nmodule example.com/shop\n\ngo 1.26\n-- shop.go --\n"+strings.ReplaceAll(before, "\n", c.ending))
			drivertest.Run(t, dir, c.command...)
			got, err := os.ReadFile(filepath.Join(dir, "shop.go"))
			if err != nil || string(got) != strings.ReplaceAll(after, "\n", c.ending) {
				t.Fatalf("after the fixes (%v):\n%s", err, got)
			}
			drivertest.Must(t, dir, "go", "build")

			var report struct {
				Findings []struct {
					Rule, Fix string
					Line      int
				}
			}
			if err := json.Unmarshal([]byte(drivertest.Run(t, dir, lockvet, "-format=json").Stdout), &report); err != nil {
				t.Fatal(err)
			}
			left := map[int]bool{}
			for _, f := range report.Findings {
				left[f.Line] = left[f.Line] || strings.HasSuffix(f.Rule, "-leak")
			}
			for i, line := range strings.Split(after, "\n") {
				if left[i+1] != strings.Contains(line, "// stays") {
					t.Errorf("line %d, %q: a leak is reported: %v", i+1, line, left[i+1])
				}
			}
		})
	}
}
