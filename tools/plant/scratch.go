package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// marker tells an earlier copy, which may be deleted, from a directory that was named by mistake.
const marker = ".planted"

// copyModule replaces scratch by a copy of module and returns its absolute path.
func copyModule(module, scratch string) (string, error) {
	if _, err := os.Stat(filepath.Join(module, "go.mod")); err != nil {
		return "", fmt.Errorf("%s is not a module: %w", module, err)
	}
	module, err := filepath.Abs(module)
	if err != nil {
		return "", err
	}
	scratch, err = filepath.Abs(scratch)
	if err != nil {
		return "", err
	}
	if within(module, scratch) || within(scratch, module) {
		return "", errors.New("the module and the scratch directory overlap")
	}
	if err := empty(scratch); err != nil {
		return "", err
	}
	if err := copyFiles(os.DirFS(module), scratch); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(scratch)
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func empty(scratch string) error {
	if entries, _ := os.ReadDir(scratch); len(entries) > 0 {
		if _, err := os.Stat(filepath.Join(scratch, marker)); err != nil {
			return fmt.Errorf("%s holds files that plant did not put there", scratch)
		}
		if err := os.RemoveAll(scratch); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(scratch, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(scratch, marker), nil, 0o644)
}

// copyFiles copies what a link to a file points at, so that no edit can reach the original.
func copyFiles(from fs.FS, to string) error {
	return fs.WalkDir(from, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o755)
		}
		if info, err := fs.Stat(from, path); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		data, err := fs.ReadFile(from, path)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, path), data, 0o644)
	})
}
