// Package integration tests the runtime with real database libraries and servers,
// and under faults. It is a module of its own so that its dependencies stay out of
// the programs that import the runtime.
package integration
