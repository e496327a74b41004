// Package bad shows a sorted list whose order a set then loses.
package bad

import (
	"sort"

	"github.com/go-redsync/redsync/v4"
)

func Reserve(rs *redsync.Redsync, ids []string, fn func() error) error {
	sort.Strings(ids)
	set := map[string]bool{}
	for _, id := range ids {
		set[id] = true
	}
	var unique []string
	for id := range set {
		unique = append(unique, id)
	}
	for _, id := range unique {
		m := rs.NewMutex("sku:" + id)
		if err := m.Lock(); err != nil { // BUG: map order // want `^sku:\* locked while another sku:\* is held.*\(same-class\)$`
			return err
		}
		defer m.Unlock()
	}
	return fn()
}
