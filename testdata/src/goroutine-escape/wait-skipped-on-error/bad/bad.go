// Package bad shows a loop that returns on an error while earlier goroutines run.
package bad

import (
	"database/sql"
	"strconv"
	"sync"

	"github.com/go-redsync/redsync/v4"
)

func Import(rs *redsync.Redsync, db *sql.DB, id string, rows []string) error {
	m := rs.NewMutex("sheet:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	var wg sync.WaitGroup
	for _, row := range rows {
		n, err := strconv.Atoi(row)
		if err != nil {
			return err
		}
		wg.Add(1)
		go func() { // BUG: not waited for when a later row is bad // want `^goroutine started under sheet:\*.*\(goroutine-escape\)$`
			defer wg.Done()
			db.Exec("INSERT INTO cells VALUES (?, ?)", id, n)
		}()
	}
	wg.Wait()
	return nil
}
