package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lockvet/lockvet/internal/drivertest"
)

// TestScripts runs testdata/script against the built command, which is $LOCKVET and on the path.
func TestScripts(t *testing.T) {
	lockvet := drivertest.Build(t)
	// The scripts get a home of their own, but share the user's caches and way to modules.
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GOTOOLCHAIN"}
	values := strings.Split(drivertest.Must(t, ".", append([]string{"go", "env"}, names...)...), "\n")
	drivertest.Must(t, drivertest.Fixtures(), "go", "mod", "download")

	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			for i, name := range names {
				env.Setenv(name, values[i])
			}
			env.Setenv("LOCKVET", lockvet)
			env.Setenv("PATH", filepath.Dir(lockvet)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":     exits,
			"libraries": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(drivertest.InitModule(ts.MkAbs("."))) },
		},
	})
}

// exits CODE COMMAND... runs a command and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
