// Package e2e tests lockvet the way that it is adopted: installed, under each driver, and inside
// golangci-lint. It is a module of its own so that the root does not depend on golangci-lint.
package e2e
