package standalone

import (
	"strings"

	"golang.org/x/tools/go/packages"
)

// errors returns, once each, what went wrong. The go command's word comes first, since it names the cause.
func (p *plan) errors() []string {
	var messages []string
	seen := map[string]bool{}
	add := func(message string) {
		if message = strings.TrimSpace(message); !seen[message] {
			seen[message], messages = true, append(messages, message)
		}
	}
	for _, pkg := range p.all {
		for _, e := range pkg.Errors {
			add(strings.TrimPrefix(e.Error(), "-: "))
		}
	}
	for _, j := range p.jobs {
		if j.err != nil && len(j.Errors) == 0 && !lacksImport(j.Package) {
			add(j.err.Error())
		}
	}
	return messages
}

// lacksImport reports whether an import is missing, so that the package's own errors would only repeat that.
func lacksImport(pkg *packages.Package) bool {
	for _, imported := range pkg.Imports {
		if len(imported.Errors) > 0 && len(imported.CompiledGoFiles) == 0 {
			return true
		}
	}
	return false
}
