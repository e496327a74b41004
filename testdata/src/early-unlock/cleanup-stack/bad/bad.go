// Package bad shows a stack of cleanups that releases before it commits.
package bad

import (
	"database/sql"
	"errors"

	"github.com/go-zookeeper/zk"
)

type stack []func() error

func (s *stack) push(fn func() error) { *s = append(*s, fn) }

func (s *stack) run() (err error) {
	for _, fn := range *s {
		err = errors.Join(err, fn()) // want `^/till/\*.*\(early-unlock\)$`
	}
	return err
}

func Close(c *zk.Conn, db *sql.DB, id string) error {
	var s stack
	l := zk.NewLock(c, "/till/"+id, nil)
	if err := l.Lock(); err != nil {
		return err
	}
	s.push(l.Unlock)
	tx, err := db.Begin()
	if err != nil {
		return errors.Join(err, s.run())
	}
	s.push(tx.Commit)
	tx.Exec("UPDATE tills SET open = false WHERE id = ?", id)
	return s.run()
}
