// Package bad shows a callee that waits for its goroutine on one branch only.
package bad

import (
	"database/sql"

	"github.com/go-redsync/redsync/v4"
)

type Writer struct {
	db    *sql.DB
	async bool
}

func (w *Writer) write(id string) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.db.Exec("UPDATE tickets SET sold = true WHERE id = ?", id)
	}()
	if !w.async {
		<-done
	}
}

func Sell(rs *redsync.Redsync, w *Writer, id string) error {
	m := rs.NewMutex("ticket:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	w.write(id) // BUG: not waited for when async is set // want `^goroutine started under ticket:\*.*\(goroutine-escape\)$`
	return nil
}
