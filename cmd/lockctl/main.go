// Command lockctl shows the live locks in a Redis, checks that Redis for settings that
// endanger them, and sweeps up keys that will never expire. See docs/operations.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/redis/go-redis/v9/logging"
)

const usage = `usage: lockctl -redis URL COMMAND

  list [PATTERN]        each lock's holder, time left and waiters
  doctor [-replicas N]  check eviction, replicas (at least N each, default 1) and clocks
  sweep [-delete] [-audit FILE] PATTERN
                        list the string keys that match and never expire; with -delete,
                        record each in FILE (default lockctl-audit.log) and delete it

The URL can also be given in $LOCKCTL_REDIS, which keeps its password out of ps.
  redis://[user:password@]host:port[/db]   one server or any node of a Cluster; rediss:// for TLS
  redis://host:port?master_name=NAME       a sentinel

Exit status: 0 for success, 1 if doctor finds a problem, 2 for an error.
`

var errProblems = errors.New("doctor found problems")

// A usageError never repeats an argument, which could be a misplaced URL with its password.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() {
	logging.Disable()
	err := run(context.Background(), os.Args[1:], os.Stdout)
	var misuse usageError
	switch {
	case err == nil:
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
	case errors.Is(err, errProblems):
		os.Exit(1)
	case errors.As(err, &misuse):
		fmt.Fprintf(os.Stderr, "lockctl: %v\n\n%s", err, usage)
		os.Exit(2)
	default:
		fmt.Fprintf(os.Stderr, "lockctl: %s\n", printable(err.Error()))
		os.Exit(2)
	}
}

// A command does its work on a deployment.
type command func(ctx context.Context, d *deployment, out io.Writer) error

func run(ctx context.Context, args []string, out io.Writer) error {
	rawURL, cmd, err := parse(args)
	if err != nil {
		return err
	}
	target, err := parseURL(rawURL)
	if err != nil {
		return err
	}
	d, err := connect(ctx, target)
	if err == nil {
		err = errors.Join(cmd(ctx, d, out), d.client.Close())
	}
	if err != nil && !errors.Is(err, errProblems) {
		return errors.New(target.redact(err.Error()))
	}
	return err
}

func parse(args []string) (rawURL string, cmd command, err error) {
	flags := flag.NewFlagSet("lockctl", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&rawURL, "redis", "", "")
	parseFlags := func(args []string) error {
		if err := flags.Parse(args); err == nil || errors.Is(err, flag.ErrHelp) {
			return err
		}
		return usageError("unknown flag, or a flag with a bad value")
	}
	if err := parseFlags(args); err != nil {
		return "", nil, err
	}

	var fewest, most int // operands
	switch flags.Arg(0) {
	case "list":
		most = 1
		cmd = func(ctx context.Context, d *deployment, out io.Writer) error { return list(ctx, d, flags.Arg(0), out) }
	case "doctor":
		replicas := flags.Uint("replicas", 1, "")
		cmd = func(ctx context.Context, d *deployment, out io.Writer) error {
			return (&doctor{deployment: d, wantReplicas: *replicas, now: time.Now}).examine(ctx, out)
		}
	case "sweep":
		fewest, most = 1, 1
		s := &sweeper{}
		flags.BoolVar(&s.deleting, "delete", false, "")
		flags.StringVar(&s.auditPath, "audit", "lockctl-audit.log", "")
		cmd = func(ctx context.Context, d *deployment, out io.Writer) error {
			return s.sweep(ctx, d, flags.Arg(0), out)
		}
	default:
		return "", nil, usageError("the command must be list, doctor or sweep")
	}
	if err := parseFlags(flags.Args()[1:]); err != nil {
		return "", nil, err
	}
	switch rawURL = cmp.Or(rawURL, os.Getenv("LOCKCTL_REDIS")); {
	case flags.NArg() < fewest:
		err = usageError("sweep needs a pattern")
	case flags.NArg() > most:
		err = usageError("too many arguments: flags come before the pattern, and the pattern needs quotes in a shell")
	case rawURL == "":
		err = usageError("no -redis URL")
	}
	return rawURL, cmd, err
}

// printable keeps a server's words from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
