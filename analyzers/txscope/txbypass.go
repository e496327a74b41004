package txscope

import (
	"fmt"
	"strings"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// txBypass reports a use of the pool while a transaction from it is open.
func txBypass(seen *engine.Result) (findings []finding.Finding) {
	for _, e := range seen.TxEvents {
		what := "a statement goes to the pool"
		if e.What == observe.PoolBegin {
			what = "a second transaction begins on the pool"
		} else if e.What != observe.PoolStatement {
			continue
		}
		findings = append(findings, finding.Finding{
			Rule: "tx-bypass", At: e.At,
			Message: fmt.Sprintf("%s while a transaction from it is open (%s%s); it is not part of that transaction, "+
				"and waits for ever once the pool is used up: run it on the transaction", what, e.BegunAt, strings.Replace(e.Via.String(), ", via", "; the pool is reached via", 1)),
			Steps: []finding.Step{e.BeginStep(), {At: e.At, Note: "the pool is used"}},
		})
	}
	return findings
}
