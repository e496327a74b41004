// Package bad shows a constant key around the update of one order.
package bad

import (
	"context"
	"database/sql"

	"github.com/go-redsync/redsync/v4"
)

func Pay(ctx context.Context, rs *redsync.Redsync, db *sql.DB, orderID string) error {
	m := rs.NewMutex("update_order")
	if err := m.LockContext(ctx); err != nil { // BUG: all orders wait for one // want `^update_order is one key for work on the entity orderID.*\(coarse-key\)$`
		return err
	}
	defer m.Unlock()
	_, err := db.ExecContext(ctx, "UPDATE orders SET paid = true WHERE id = $1", orderID)
	return err
}
