// Package good shows deletions put off until the generic map's iteration is over.
package good

import (
	"time"

	"example.com/fixtures/relock/generic-callback/good/safemap"
)

type Tokens struct {
	expiry *safemap.Map[string, time.Time]
}

func (t *Tokens) Sweep(now time.Time) {
	var stale []string
	t.expiry.Each(func(token string, until time.Time) {
		if until.Before(now) {
			stale = append(stale, token)
		}
	})
	for _, token := range stale {
		t.expiry.Delete(token)
	}
}
