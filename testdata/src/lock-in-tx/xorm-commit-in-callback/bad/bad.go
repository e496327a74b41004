// Package bad shows an xorm transaction begun outside the lock callback that commits it.
package bad

import (
	"time"

	"github.com/go-zookeeper/zk"
	"xorm.io/xorm"
)

type Licences struct {
	engine *xorm.Engine
	conn   *zk.Conn
}

func (s *Licences) withLock(path string, fn func() error) error {
	l := zk.NewLock(s.conn, path, zk.WorldACL(zk.PermAll))
	if err := l.Lock(); err != nil {
		return err
	}
	defer l.Unlock()
	return fn()
}

func (s *Licences) Renew(org string, until time.Time) error {
	tx := s.engine.NewSession()
	defer tx.Close()
	if err := tx.Begin(); err != nil {
		return err
	}
	return s.withLock("/locks/licence/"+org, func() error { // BUG: waits with a transaction open // want `^/locks/licence/\* locked while a transaction is open.*\(lock-in-tx\)$`
		if _, err := tx.Exec("UPDATE licences SET valid_until = ? WHERE org = ?", until, org); err != nil {
			return err
		}
		return tx.Commit()
	})
}
