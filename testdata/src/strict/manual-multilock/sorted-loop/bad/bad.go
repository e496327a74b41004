// Package bad shows a loop that locks sorted keys one by one.
package bad

import (
	"slices"

	"github.com/go-redsync/redsync/v4"
)

func Each(rs *redsync.Redsync, ids []string, fn func(string)) error {
	slices.Sort(ids)
	for _, id := range ids {
		m := rs.NewMutex("stock:" + id)
		if err := m.Lock(); err != nil { // BUG: one MultiLock belongs here // want `^stock:\* locked while another stock:\* is held.*\(manual-multilock\)$`
			return err
		}
		defer m.Unlock()
		fn(id)
	}
	return nil
}
