package unit

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/engine"
)

// Module describes a package's module, and is nil for the standard library. Files that were
// named on the command line have no module, and get a stand-in that marks them as the user's own.
func Module(importPath, modulePath, version string) *analysis.Module {
	if modulePath != "" {
		return &analysis.Module{Path: modulePath, Version: version}
	}
	first, _, _ := strings.Cut(importPath, "/")
	if strings.Contains(first, ".") || strings.HasPrefix(first, "command-line-arguments") {
		return &analysis.Module{Path: importPath}
	}
	return nil
}

// Describe tells the engine enough about a package to decide whether to read it.
func Describe(importPath string, module *analysis.Module, imports []string) engine.Package {
	return engine.Package{Path: importPath, Std: module == nil, Own: module != nil && module.Version == "", Imports: imports}
}
