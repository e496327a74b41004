package config

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/lockvet/lockvet/internal/stored"
)

// FileName is the name of the configuration file. The extension .yaml is read too.
const FileName = ".lockvet.yml"

// maxFileSize is far above any real configuration.
const maxFileSize = 1 << 20

// Discover reads the file that [Find] gives for a package. A package
// that has none, or lies in the module cache, gets that of the working directory.
var Discover Source = new(discovery).settings

type discovery struct {
	mu     sync.Mutex // guards byFile
	byFile map[string]*Config
}

func (d *discovery) settings(dir string) (*Config, error) {
	file, err := Find(dir)
	if err == nil && file == "" {
		file, err = Find(".")
	}
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if c, ok := d.byFile[file]; ok {
		return c, nil
	}
	c, err := Load(file)
	if err != nil {
		return nil, err
	}
	if d.byFile == nil {
		d.byFile = map[string]*Config{}
	}
	d.byFile[file] = c
	return c, nil
}

// Find returns the configuration file in or above the root of dir's module, or "" if there is none.
func Find(dir string) (string, error) {
	root, err := ModuleRoot(dir)
	if err != nil || strings.Contains(filepath.Base(root), "@v") {
		// A file that a dependency ships is for that dependency's authors.
		return "", err
	}
	for dir := range upward(root) {
		short, long := filepath.Join(dir, FileName), filepath.Join(dir, ".lockvet.yaml")
		switch hasShort, hasLong := exists(short), exists(long); {
		case hasShort && hasLong:
			return "", fmt.Errorf("both %s and %s exist: keep one", short, long)
		case hasShort:
			return short, nil
		case hasLong:
			return long, nil
		}
	}
	return "", nil
}

// ModuleRoot returns the nearest directory in or above dir that holds a go.mod, or else dir itself.
func ModuleRoot(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return Enclosing(dir, "go.mod"), nil
}

// Enclosing returns the nearest directory in or above dir that holds a file called name, or else dir itself.
func Enclosing(dir, name string) string {
	for above := range upward(dir) {
		if exists(filepath.Join(above, name)) {
			return above
		}
	}
	return dir
}

func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// exists counts a broken link, so that reading it fails aloud.
func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// Load reads a configuration file. With no file, it returns the defaults.
func Load(file string) (*Config, error) {
	if file == "" {
		return Default(), nil
	}
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	text, err := stored.ReadAtMost(file, maxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(file, text)
}
