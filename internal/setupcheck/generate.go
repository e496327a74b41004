package setupcheck

import (
	"bytes"
	"fmt"
	"go/format"
	"go/token"

	"github.com/lockvet/lockvet/internal/config"
)

// Generate returns a Go file of package pkg that holds the runtime's options for cfg.
func Generate(cfg *config.Config, pkg string) ([]byte, error) {
	if !token.IsIdentifier(pkg) {
		return nil, fmt.Errorf("%q is not a package name", pkg)
	}
	var b bytes.Buffer
	// The usual header of generated code would hide the finding that says that this file is stale.
	fmt.Fprintf(&b, "// Written by `lockvet order`. Run it again after changing %s.\n\n", config.FileName)
	fmt.Fprintf(&b, "package %s\n\nimport lockrt %q\n\n", pkg, runtimePath)
	b.WriteString("// LockOrder is the class order that lockvet checks.\nvar LockOrder = lockrt.WithOrder(\n")
	for _, class := range cfg.Order.Classes() {
		fmt.Fprintf(&b, "lockrt.Class{Name: %q, Words: %#v},\n", class.Name, class.Words)
	}
	fmt.Fprintf(&b, ")\n\n// LockLimit is the key limit that lockvet checks.\nvar LockLimit = lockrt.WithMaxKeys(%d)\n", cfg.MaxKeys)
	return format.Source(b.Bytes())
}
