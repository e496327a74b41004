package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	manual "github.com/lockvet/lockvet/docs/rules"
	"github.com/lockvet/lockvet/internal/project"
	"github.com/lockvet/lockvet/internal/rules"
)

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
