package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeTree(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, text := range files {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestDiscover(t *testing.T) {
	root := writeTree(t, map[string]string{
		"repo/.lockvet.yml":                   "max-keys: 2",
		"repo/orders/go.mod":                  "",
		"repo/users/go.mod":                   "",
		"repo/users/.lockvet.yaml":            "max-keys: 3",
		"cache/a.com/lib@v1.0.0/go.mod":       "",
		"cache/a.com/lib@v1.0.0/.lockvet.yml": "max-keys: 9",
		"goroot/src/go.mod":                   "",
	})
	t.Chdir(filepath.Join(root, "repo/orders"))
	for dir, want := range map[string]int{"repo/orders/db": 2, "repo/users/db": 3, "cache/a.com/lib@v1.0.0/x": 2, "goroot/src/sync": 2} {
		if c, err := Discover(filepath.Join(root, dir)); err != nil || c.MaxKeys != want {
			t.Errorf("%s: got %+v, %v, want a limit of %d", dir, c, err, want)
		}
	}
}

func TestDiscoverRefuses(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"keep one":       {".lockvet.yml": "", ".lockvet.yaml": ""},
		"limit of 1 MiB": {".lockvet.yml": strings.Repeat("#", maxFileSize+1)},
	} {
		if _, err := Discover(writeTree(t, files)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
