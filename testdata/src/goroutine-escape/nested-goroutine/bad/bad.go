// Package bad shows a joined goroutine that starts one of its own.
package bad

import (
	"database/sql"

	"github.com/go-redsync/redsync/v4"
	"golang.org/x/sync/errgroup"
)

func Run(rs *redsync.Redsync, db *sql.DB, id string) error {
	m := rs.NewMutex("album:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	var g errgroup.Group
	g.Go(func() error { // want `^goroutine started under album:\*.*\(goroutine-escape\)$`
		go db.Exec("UPDATE albums SET n = 0 WHERE id = ?", id)
		return nil
	})
	return g.Wait()
}
