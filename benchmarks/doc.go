// Package benchmarks measures the runtime beside other Go lock libraries, on servers that
// it starts itself. docs/runtime-performance.md has the commands and the results.
package benchmarks
