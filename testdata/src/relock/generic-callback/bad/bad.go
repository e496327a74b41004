// Package bad shows a callback that deletes from the generic map that is calling it under lock.
package bad

import (
	"time"

	"example.com/fixtures/relock/generic-callback/bad/safemap"
)

type Tokens struct {
	expiry *safemap.Map[string, time.Time]
}

func (t *Tokens) Sweep(now time.Time) {
	t.expiry.Each(func(token string, until time.Time) {
		if until.Before(now) {
			t.expiry.Delete(token) // BUG: Each still holds the map's lock // want `\.mu locked again while it is held.*\(relock\)$`
		}
	})
}
