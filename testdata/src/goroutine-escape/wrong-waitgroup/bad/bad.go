// Package bad shows a Wait on another group than the goroutine's.
package bad

import (
	"database/sql"
	"sync"

	"github.com/go-redsync/redsync/v4"
	"golang.org/x/sync/errgroup"
)

type Sync struct {
	rs         *redsync.Redsync
	db         *sql.DB
	background sync.WaitGroup
}

func (s *Sync) Run(id string) error {
	m := s.rs.NewMutex("mirror:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	var g errgroup.Group
	g.Go(func() error {
		_, err := s.db.Exec("DELETE FROM files WHERE mirror = ?", id)
		return err
	})
	s.background.Go(func() { s.db.Exec("UPDATE mirrors SET n = 0 WHERE id = ?", id) }) // BUG: only shutdown waits for it // want `^goroutine started under mirror:\*.*\(goroutine-escape\)$`
	return g.Wait()
}

func (s *Sync) Shutdown() { s.background.Wait() }
