// Package bad shows a retry loop that carries on when its tries run out.
package bad

import (
	"context"
	"database/sql"
	"time"

	"github.com/go-redsync/redsync/v4"
)

func Bump(ctx context.Context, rs *redsync.Redsync, db *sql.DB, id string) (err error) {
	m := rs.NewMutex("tally:" + id)
	for i := range 3 {
		if err = m.TryLockContext(ctx); err == nil { // BUG: the last failure is not looked at // want `^locking tally:\* can fail.*\(unchecked-lock\)$`
			break
		}
		time.Sleep(time.Duration(i) * time.Second)
	}
	defer m.Unlock()
	_, err = db.Exec("UPDATE tallies SET n = n + 1 WHERE id = ?", id)
	return err
}
