package txscope

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// lockInTx reports a distributed lock that is taken while a transaction is open.
func lockInTx(seen *engine.Result) (findings []finding.Finding) {
	for _, e := range seen.TxEvents {
		if e.What == observe.LockedInside {
			findings = append(findings, finding.Finding{
				Rule: "lock-in-tx", At: e.At, Bug: e.Lock.Bug(),
				Message: fmt.Sprintf("%s locked while a transaction is open (%s%s); the wait pins a connection, and the transaction may read from an older snapshot: "+
					"lock first and then begin, as runtime's Transact does", e.Lock.Label, e.BegunAt, e.Via),
				Steps: []finding.Step{e.BeginStep(), e.Lock.Step()},
			})
		}
	}
	return findings
}
