// Lockvet finds deadlocks and misuse of locks and transactions in Go programs.
//
// Run it by itself, or as go vet's tool:
//
//	lockvet ./...
//	go vet -vettool=$(command -v lockvet) ./...
//
// lockvet -help lists its commands and flags.
package main

import (
	"os"

	"github.com/lockvet/lockvet/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
