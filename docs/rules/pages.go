// Package rules embeds the manual's page for each rule, so that lockvet explain prints the very same text.
package rules

import "embed"

//go:embed *.md
var pages embed.FS

// Page returns the Markdown page of the rule with that id.
func Page(id string) (string, error) {
	page, err := pages.ReadFile(id + ".md")
	return string(page), err
}
