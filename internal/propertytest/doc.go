// Package propertytest has only tests. They hold lockvet against random programs whose verdict is known by construction.
//
//	go test ./internal/propertytest -programs=5000 -seed=1000
package propertytest
