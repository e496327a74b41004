// Package good shows a clean hand-over to a method that releases.
package good

import (
	"database/sql"

	"github.com/go-redsync/redsync/v4"
)

type Jobs struct {
	rs *redsync.Redsync
	db *sql.DB
}

func (j *Jobs) run(m *redsync.Mutex, id string) {
	defer m.Unlock()
	j.db.Exec("UPDATE jobs SET state = 'done' WHERE id = ?", id)
}

func (j *Jobs) Start(id string) error {
	m := j.rs.NewMutex("job:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	j.db.Exec("UPDATE jobs SET state = 'running' WHERE id = ?", id)
	go j.run(m, id)
	return nil
}
