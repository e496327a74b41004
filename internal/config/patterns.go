package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Includes reports whether Include names a package. std says that it is part of the Go distribution.
func (c *Config) Includes(importPath string, std bool) bool {
	command := std && strings.HasPrefix(importPath, "cmd/")
	return slices.ContainsFunc(c.Include, func(pattern string) bool {
		switch pattern {
		case "all":
			return true
		case "std":
			return std && !command
		case "cmd":
			return command
		}
		return matchPackage(pattern, importPath) || matchPackage(strings.TrimSuffix(pattern, "/..."), importPath)
	})
}

// matchPackage reads ... in pattern as any text, as the go command does.
func matchPackage(pattern, importPath string) bool {
	parts := strings.Split(pattern, "...")
	rest, ok := strings.CutPrefix(importPath, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

// Excluded reports whether findings in file are left out.
func (c *Config) Excluded(file string) bool {
	if len(c.Exclude) == 0 {
		return false
	}
	relative, err := filepath.Rel(c.Dir, file)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	names := strings.Split(filepath.ToSlash(relative), "/")
	return slices.ContainsFunc(c.Exclude, func(pattern string) bool { return matchPath(globs(pattern), names) })
}

// globs splits a path pattern. As in .gitignore, one with no slash before its end matches at any depth.
func globs(pattern string) []string {
	pattern = strings.TrimSuffix(strings.ReplaceAll(pattern, `\`, "/"), "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	return strings.Split(strings.TrimPrefix(path.Clean(pattern), "/"), "/")
}

// matchPath reports whether globs match a file or one of the directories that hold it.
func matchPath(globs, names []string) bool {
	// reached[i] says that the globs so far match names[:i].
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for _, glob := range globs {
		next := make([]bool, len(reached))
		for i := range reached {
			if glob == "**" || glob == "..." {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(glob, names[i-1]) // The pattern was checked when it was read.
			}
		}
		reached = next
	}
	return slices.Contains(reached, true)
}
