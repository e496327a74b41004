// Package bad shows a loop from zero to ten inclusive, which makes eleven tries.
package bad

import (
	"time"

	"github.com/go-redsync/redsync/v4"
)

const retries = 10

func Take(m *redsync.Mutex) (err error) {
	for i := 0; i <= retries; i++ {
		if err = m.TryLock(); err == nil {
			return nil
		}
		<-time.After(10 * time.Millisecond) // BUG: a fixed short pause // want `^m is retried every 10ms.*\(spin\)$`
	}
	return err
}
