// Gcl is golangci-lint with lockvet in it. Unlike golangci-lint custom, building it clones nothing.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/lockvet/lockvet/golangci"
)

func main() {
	// With this version, golangci-lint keys its cache by the binary, so that a rebuilt plugin takes effect.
	if err := commands.Execute(commands.BuildInfo{Version: "(devel)", GoVersion: runtime.Version()}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitcodes.Failure)
	}
}
