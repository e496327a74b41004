// Package bad shows a producer goroutine whose channel is returned past the release.
package bad

import (
	"context"
	"database/sql"

	"github.com/go-redsync/redsync/v4"
)

func Export(ctx context.Context, rs *redsync.Redsync, db *sql.DB, id string) (<-chan error, error) {
	m := rs.NewMutex("ledger:" + id)
	if err := m.LockContext(ctx); err != nil {
		return nil, err
	}
	defer m.Unlock()
	out := make(chan error, 1)
	go func() { // BUG: the caller waits only after the release // want `^goroutine started under ledger:\*.*\(goroutine-escape\)$`
		_, err := db.Exec("UPDATE ledgers SET exported = true WHERE id = ?", id)
		out <- err
	}()
	return out, nil
}
