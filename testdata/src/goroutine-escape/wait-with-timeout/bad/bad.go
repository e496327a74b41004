// Package bad shows a WaitGroup that is waited for only until a timeout.
package bad

import (
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/go-redsync/redsync/v4"
)

func waitFor(wg *sync.WaitGroup, d time.Duration) bool {
	done := make(chan struct{})
	go func() {
		wg.Wait()
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-time.After(d):
		return false
	}
}

func Flush(rs *redsync.Redsync, db *sql.DB, id string) error {
	m := rs.NewMutex("batch:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	var wg sync.WaitGroup
	wg.Go(func() { db.Exec("DELETE FROM batches WHERE id = ?", id) }) // BUG: abandoned on timeout // want `^goroutine started under batch:\*.*\(goroutine-escape\)$`
	if !waitFor(&wg, time.Second) {
		return errors.New("timed out")
	}
	return nil
}
