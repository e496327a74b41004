package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

const modulePath = "github.com/lockvet/lockvet"

func printVersion(in *invocation) (int, error) {
	if err := in.parseFlagsOnly(); err != nil {
		return 0, err
	}
	return exitClean, in.print(fmt.Sprintf("lockvet %s, built with %s\n", version(), runtime.Version()))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == modulePath && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
