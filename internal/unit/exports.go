package unit

import (
	"fmt"
	"go/importer"
	"go/token"
	"io"
	"os"
)

// Exports returns an importer of compiled packages, which is not safe for concurrent use.
// files gives the export data of each import path.
func Exports(fset *token.FileSet, files map[string]string) Importer {
	return importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) {
		if files[path] == "" {
			return nil, fmt.Errorf("the go command gave no export data for %s", path)
		}
		return os.Open(files[path])
	}).Import
}
