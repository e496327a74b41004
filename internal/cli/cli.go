// Package cli is the command line of lockvet.
package cli

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/spelling"
	"github.com/lockvet/lockvet/internal/vettool"
)

const usage = `lockvet finds deadlocks and misuse of locks and transactions in Go.

  lockvet [flags] [packages] [graph.json ...]  check; the default is ./...
  lockvet graph [-format=mermaid|dot|json] [-focus=TEXT] [-all] [packages]
  lockvet baseline [packages]    record today's findings, for -baseline
  lockvet order [-package=NAME]  write .lockvet.yml's order as Go
  lockvet rules | explain RULE | version
  go vet -vettool=$(command -v lockvet) [-strict] [-include=...] ./...

  -format=text|json|sarif|github
  -baseline=FILE     report only findings that are not in FILE
  -strict            turn on the rules of review policy
  -include=PATTERNS  also read these dependencies, such as std or a.com/b/...
  -tags=TAGS         build tags
  -test=false        leave out tests
  -fix               apply the edits that are certainly safe
  -diff              print those edits and change nothing
  -o=FILE            write to FILE and not to standard output

Settings come from .lockvet.yml, or from the file in LOCKVET_CONFIG.
Silence a line or a function with //lockvet:ignore RULE reason.
The exit code is 0 if clean, 1 for findings, 2 if something was not analysed.
`

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// An invocation is one run of a command.
type invocation struct {
	args           []string
	flags          *flag.FlagSet
	stdout, stderr io.Writer
	// outputFile is the value of -o.
	outputFile string
}

// A command returns the exit code, which an error overrides.
type command func(*invocation) (int, error)

func commands() map[string]command {
	return map[string]command{
		"graph":     graph,
		"baseline":  recordBaseline,
		"order":     generateOrder,
		"rules":     listRules,
		"explain":   explain,
		"version":   printVersion,
		"-version":  printVersion,
		"--version": printVersion,
		"help":      func(*invocation) (int, error) { return 0, flag.ErrHelp },
	}
}

// Main runs lockvet and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	if vettool.IsInvocation(args) {
		return vettool.Main(args, stdout, stderr)
	}
	run := check
	if len(args) > 0 && commands()[args[0]] != nil {
		run, args = commands()[args[0]], args[1:]
	}
	in := &invocation{args: args, flags: flag.NewFlagSet("lockvet", flag.ContinueOnError), stdout: stdout, stderr: stderr}
	in.flags.SetOutput(io.Discard)
	code, err := run(in)
	switch {
	case errors.Is(err, flag.ErrHelp):
		_, _ = io.WriteString(stdout, usage)
		return exitClean
	case err != nil:
		in.note(err.Error())
		return exitTrouble
	}
	return code
}

// parse reads the flags, which may also follow the operands, and returns the operands.
func (in *invocation) parse() ([]string, error) {
	var operands []string
	for rest := in.args; ; rest = rest[1:] {
		if err := in.flags.Parse(rest); err != nil {
			return nil, fmt.Errorf("%w; see lockvet -help", err)
		}
		if rest = in.flags.Args(); len(rest) == 0 {
			return operands, nil
		}
		operands = append(operands, rest[0])
	}
}

// parseFlagsOnly is parse for a command that takes no operands.
func (in *invocation) parseFlagsOnly() error {
	operands, err := in.parse()
	if err == nil && len(operands) > 0 {
		return fmt.Errorf("unexpected argument %q; see lockvet -help", operands[0])
	}
	return err
}

// note tells the user something that is not part of the output.
func (in *invocation) note(text string) {
	for line := range strings.Lines(text) {
		_, _ = fmt.Fprintln(in.stderr, "lockvet:", strings.TrimSuffix(line, "\n"))
	}
}

// suggestCommand speaks up if what was taken for a package looks like a command.
func (in *invocation) suggestCommand(pattern string) {
	if nearest := spelling.Nearest(pattern, slices.Sorted(maps.Keys(commands()))); spelling.Distance(pattern, nearest) <= 2 && !strings.Contains(pattern, "/") {
		in.note("for the command, write lockvet " + nearest + " before any flags")
	}
}

// emit writes the command's output. A failure in produce leaves the file of -o as it was.
func (in *invocation) emit(produce func(io.Writer) error) error {
	var out bytes.Buffer
	if err := produce(&out); err != nil {
		return err
	}
	return in.print(out.String())
}

func (in *invocation) print(text string) error {
	if in.outputFile != "" {
		return os.WriteFile(in.outputFile, []byte(text), 0o666)
	}
	_, err := io.WriteString(in.stdout, text)
	return err
}

// choose returns the format called name.
func choose[Format any](formats map[string]Format, name string) (Format, error) {
	format, ok := formats[name]
	if !ok {
		return format, fmt.Errorf("unknown format %.200q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	return format, nil
}
