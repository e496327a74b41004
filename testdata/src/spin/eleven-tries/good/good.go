// Package good shows a loop from one to ten inclusive.
package good

import (
	"time"

	"github.com/go-redsync/redsync/v4"
)

const retries = 10

func Take(m *redsync.Mutex) (err error) {
	for i := 1; i <= retries; i++ {
		if err = m.TryLock(); err == nil {
			return nil
		}
		<-time.After(10 * time.Millisecond)
	}
	return err
}
