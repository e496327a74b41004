// Package bad shows a sorted copy that the loop does not use.
package bad

import (
	"context"
	"slices"
	"sort"

	"github.com/go-redsync/redsync/v4"
)

type Line struct {
	SKU string
	N   int
}

func Reserve(ctx context.Context, rs *redsync.Redsync, lines []Line, fn func([]Line) error) error {
	sorted := slices.Clone(lines)
	sort.Slice(sorted, func(i, j int) bool { return sorted[i].SKU < sorted[j].SKU })
	for _, l := range lines {
		m := rs.NewMutex("sku:" + l.SKU)
		if err := m.LockContext(ctx); err != nil { // BUG: in the order of the request // want `^sku:\* locked while another sku:\* is held.*\(same-class\)$`
			return err
		}
		defer m.Unlock()
	}
	return fn(sorted)
}
