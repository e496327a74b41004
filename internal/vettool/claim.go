package vettool

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lockvet/lockvet/internal/finding"
)

// claim drops the findings in other packages that this run has already printed, as happens when two
// programs wire up the same faulty code. Which package prints one then depends on the run, so
// repeatable is false and the output must not be cached.
func claim(u *unitConfig, findings []finding.Finding) (claimed []finding.Finding, repeatable bool) {
	// The go command makes this directory for one run, and removes it.
	work := filepath.Dir(filepath.Dir(u.VetxOutput))
	if !strings.HasPrefix(filepath.Base(work), "go-build") {
		return findings, true
	}
	repeatable = true
	for _, f := range findings {
		if filepath.Dir(f.At.File) != u.Dir {
			repeatable = false
			id := sha256.Sum256(fmt.Appendf(nil, "%s %s:%d", f.Rule, f.At.File, f.At.Line))
			if err := os.Mkdir(filepath.Join(work, fmt.Sprintf("lockvet-%x", id)), 0o777); errors.Is(err, fs.ErrExist) {
				continue
			}
		}
		claimed = append(claimed, f)
	}
	return claimed, repeatable
}
