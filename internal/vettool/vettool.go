// Package vettool speaks the protocol of go vet -vettool.
//
// The stock driver, unitchecker, type-checks every dependency from source, and
// lets the go command's cache hide findings. This one does neither.
package vettool

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/lockvet/lockvet/internal/config"
)

// IsInvocation reports whether args come from the go command.
func IsInvocation(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	return last == "-V=full" || last == "-flags" || strings.HasSuffix(last, ".cfg")
}

// errFindings is the failure of a run that printed its findings as text.
var errFindings = errors.New("findings were reported")

// options are the flags that go vet passes on.
type options struct {
	config.Flags
	json, fix, diff bool
}

// Main answers one call of the go command, and returns the exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	var opts options
	flags := flag.NewFlagSet("lockvet", flag.ContinueOnError)
	flags.SetOutput(stderr)
	opts.Register(flags)
	flags.BoolVar(&opts.json, "json", false, "print findings as JSON")
	flags.BoolVar(&opts.fix, "fix", false, "apply the suggested fixes")
	flags.BoolVar(&opts.diff, "diff", false, "with -fix, print the fixes as a diff")

	var err error
	switch last := args[len(args)-1]; last {
	case "-V=full":
		err = startRun(stdout)
	case "-flags":
		err = describe(flags, stdout)
	default:
		if err = flags.Parse(args[:len(args)-1]); err == nil {
			err = check(last, &opts, stdout, stderr)
		}
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, errFindings) {
		_, _ = fmt.Fprintln(stderr, err)
	}
	return 1
}

func describe(flags *flag.FlagSet, out io.Writer) error {
	type description struct {
		Name, Usage string
		Bool        bool
	}
	var all []description
	flags.VisitAll(func(f *flag.Flag) {
		_, isBool := f.Value.(interface{ IsBoolFlag() bool })
		all = append(all, description{f.Name, f.Usage, isBool})
	})
	return json.NewEncoder(out).Encode(all)
}
