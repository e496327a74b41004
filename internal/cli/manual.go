package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"text/tabwriter"

	manual "github.com/lockvet/lockvet/docs/rules"
	"github.com/lockvet/lockvet/internal/project"
	"github.com/lockvet/lockvet/internal/rules"
	"github.com/lockvet/lockvet/internal/setupcheck"
)

const modulePath = "github.com/lockvet/lockvet"

func listRules(in *invocation) (int, error) {
	if err := in.parseFlagsOnly(); err != nil {
		return 0, err
	}
	cfg, err := project.Settings()
	if err != nil {
		return 0, err
	}
	return exitClean, in.emit(func(out io.Writer) error {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for _, rule := range rules.All {
			state := "off"
			if cfg.Enabled(rule.ID) {
				state = "on"
			}
			if rule.Strict {
				rule.Summary += " (strict)"
			}
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, state, rule.Summary) // Flush returns the error.
		}
		return table.Flush()
	})
}

func explain(in *invocation) (int, error) {
	operands, err := in.parse()
	if err != nil {
		return 0, err
	}
	if len(operands) != 1 {
		return 0, errors.New("explain takes one rule; lockvet rules lists them")
	}
	// The id is often copied from the end of a message.
	rule, err := rules.Named(strings.Trim(operands[0], "()"))
	if err != nil {
		return 0, err
	}
	page, err := manual.Page(rule.ID)
	if err != nil {
		return 0, err
	}
	return exitClean, in.print(page)
}

func generateOrder(in *invocation) (int, error) {
	// go generate sets GOPACKAGE.
	pkg := in.flags.String("package", cmp.Or(os.Getenv("GOPACKAGE"), "main"), "")
	in.flags.StringVar(&in.outputFile, "o", "", "")
	if err := in.parseFlagsOnly(); err != nil {
		return 0, err
	}
	cfg, err := project.Settings()
	if err != nil {
		return 0, err
	}
	code, err := setupcheck.Generate(cfg, *pkg)
	if err != nil {
		return 0, err
	}
	return exitClean, in.print(string(code))
}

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
