// Package bad shows a goroutine that was handed a lock and returns early without it.
package bad

import "github.com/go-redsync/redsync/v4"

func Start(rs *redsync.Redsync, id string, load func() error, run func()) error {
	m := rs.NewMutex("render:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	go func() {
		if load() != nil {
			return // BUG: the lock stays // want `^returns with render:\* held.*\(lock-leak\)$`
		}
		run()
		m.Unlock()
	}()
	return nil
}
