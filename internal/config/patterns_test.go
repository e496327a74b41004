package config

import (
	"path/filepath"
	"testing"
)

func TestExcluded(t *testing.T) {
	root := t.TempDir()
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"legacy", "legacy/a.go", true},
		{"legacy/", "app/legacy/deep/a.go", true},
		{"legacy", "legacyapp/a.go", false},
		{"./legacy", "app/legacy/a.go", false},
		{"/legacy", "legacy/a.go", true},
		{"./legacy/...", "legacy/x/a.go", true},
		{`app\legacy`, "app/legacy/a.go", true},
		{"*_mock.go", "app/db_mock.go", true},
		{"app/*.go", "app/x/a.go", false},
		{"app/**/a.go", "app/a.go", true},
		{"app/**/a.go", "app/x/y/a.go", true},
		{"legacy", "../legacy/a.go", false},
	} {
		cfg := &Config{Dir: root, Exclude: []string{c.pattern}}
		if got := cfg.Excluded(filepath.Join(root, c.file)); got != c.want {
			t.Errorf("%q excludes %q: %v, want %v", c.pattern, c.file, got, c.want)
		}
	}
}

func TestIncludes(t *testing.T) {
	for _, c := range []struct {
		pattern, path string
		std, want     bool
	}{
		{"std", "net/http", true, true},
		{"std", "cmd/go", true, false},
		{"std", "a.com/b", false, false},
		{"cmd", "cmd/go", true, true},
		{"a.com/b", "a.com/b/c", false, false},
		{"a.com/b/...", "a.com/b", false, true},
		{"a.com/b/...", "a.com/b/c/d", false, true},
		{"a.com/b/...", "a.com/bc", false, false},
		{"a.com/.../lock", "a.com/x/y/lock", false, true},
		{"a.com/.../lock", "a.com/x/locks", false, false},
	} {
		cfg := &Config{Include: []string{c.pattern}}
		if got := cfg.Includes(c.path, c.std); got != c.want {
			t.Errorf("%q includes %q: %v, want %v", c.pattern, c.path, got, c.want)
		}
	}
}
