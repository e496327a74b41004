// Package good shows a loop that holds one key at a time.
package good

import (
	"slices"

	"github.com/go-redsync/redsync/v4"
)

func Each(rs *redsync.Redsync, ids []string, fn func(string)) error {
	slices.Sort(ids)
	for _, id := range ids {
		m := rs.NewMutex("stock:" + id)
		if err := m.Lock(); err != nil {
			return err
		}
		fn(id)
		m.Unlock()
	}
	return nil
}
