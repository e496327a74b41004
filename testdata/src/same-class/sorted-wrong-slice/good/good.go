// Package good shows a loop over items sorted by a field.
package good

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
	for _, l := range sorted {
		m := rs.NewMutex("sku:" + l.SKU)
		if err := m.LockContext(ctx); err != nil {
			return err
		}
		defer m.Unlock()
	}
	return fn(sorted)
}
