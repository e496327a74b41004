// Package bad shows a goroutine that signals before its write.
package bad

import (
	"database/sql"

	"github.com/go-redsync/redsync/v4"
)

func Save(rs *redsync.Redsync, db *sql.DB, id string) error {
	m := rs.NewMutex("draft:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	done := make(chan struct{})
	go func() { // BUG: writes after it has signalled // want `^goroutine started under draft:\*.*\(goroutine-escape\)$`
		close(done)
		db.Exec("UPDATE drafts SET saved = true WHERE id = ?", id)
	}()
	<-done
	return nil
}
