package standalone

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/source"
)

// namedFiles is the go command's name for a package that was given as a list of files.
const namedFiles = "command-line-arguments"

// compile gives export data to the dependencies among the roots and their imports, and CompiledGoFiles to all.
//
// Dependencies seldom change, so the go command has them in its cache. The user's code is what has
// just changed, and compiling it and its tests would cost several times as much as the analysis.
func compile(opts Options, roots []*packages.Package) error {
	all := slices.Collect(packages.Postorder(roots))
	compiled := map[string]*packages.Package{}
	for _, patterns := range toCompile(all) {
		answer, err := ask(opts, packages.NeedCompiledGoFiles|packages.NeedExportFile, false, patterns...)
		if err != nil {
			return err
		}
		for pkg := range packages.Postorder(answer) {
			compiled[pkg.PkgPath] = pkg
		}
	}
	for _, pkg := range all {
		done := compiled[pkg.PkgPath]
		if done == nil {
			pkg.CompiledGoFiles = pkg.GoFiles
			continue
		}
		pkg.CompiledGoFiles = slices.Concat(done.CompiledGoFiles, slices.DeleteFunc(slices.Clone(pkg.GoFiles), isNoTest))
		if !isTestVariant(pkg) {
			pkg.ExportFile = done.ExportFile
		}
		pkg.Errors = append(pkg.Errors, done.Errors...)
		for path, imported := range done.Imports {
			// What cgo writes has imports of its own.
			if pkg.Imports[path] == nil {
				pkg.Imports[path] = &packages.Package{ID: imported.ID, PkgPath: imported.PkgPath, ExportFile: imported.ExportFile}
			}
		}
	}
	return nil
}

// toCompile returns command lines that reach every package which must be compiled.
func toCompile(all []*packages.Package) (commands [][]string) {
	var paths []string
	reached := map[string]bool{}
	for _, pkg := range slices.Backward(all) {
		files := slices.DeleteFunc(slices.Clone(pkg.GoFiles), isTest)
		switch {
		case reached[pkg.PkgPath]:
		case len(files) == 0 || isOwn(pkg) && !slices.ContainsFunc(files, usesCgo):
			continue
		case pkg.PkgPath == namedFiles:
			commands = append(commands, files)
		default:
			paths = append(paths, pkg.PkgPath)
		}
		reached[pkg.PkgPath] = true
		// Tests are not compiled, so what only they import has to be named.
		if !hasOwnTests(pkg) {
			for _, imported := range pkg.Imports {
				reached[imported.PkgPath] = true
			}
		}
	}
	if len(paths) > 0 {
		commands = append(commands, paths)
	}
	return commands
}

func isTest(file string) bool   { return source.Pos{File: file}.InTest() }
func isNoTest(file string) bool { return !isTest(file) }

func usesCgo(name string) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly|parser.SkipObjectResolution) // Its job reports the error.
	return file != nil && slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}
