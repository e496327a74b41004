package lockorder

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
)

// tooManyKeys reports more distributed keys held at once than the limit allows.
func tooManyKeys(seen *engine.Result) (findings []finding.Finding) {
	for _, pile := range seen.Piles {
		count := fmt.Sprintf("more than %d keys are held at once", seen.Config.MaxKeys)
		if pile.OneCall {
			count = fmt.Sprintf("%d keys in one multi-lock, where the limit is %d", pile.Keys, seen.Config.MaxKeys)
		}
		findings = append(findings, finding.Finding{
			Rule: "too-many-keys", At: pile.At,
			Message: fmt.Sprintf("%s%s; each key adds to the wait of all who need any of them: split the work, or give MultiLock fewer, coarser keys",
				count, pile.Via),
		})
	}
	return findings
}
