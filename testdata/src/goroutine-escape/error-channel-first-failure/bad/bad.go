// Package bad shows a collector that leaves on the first error.
package bad

import (
	"github.com/go-redsync/redsync/v4"
	"gorm.io/gorm"
)

func Fan(rs *redsync.Redsync, db *gorm.DB, id string, tables []string) (first error) {
	m := rs.NewMutex("member:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	errs := make(chan error, len(tables))
	for _, t := range tables {
		go func() { errs <- db.Table(t).Delete(nil, id).Error }() // BUG: the rest still run // want `^goroutine started under member:\*.*\(goroutine-escape\)$`
	}
	for i := 0; i < len(tables); i++ {
		if err := <-errs; err != nil {
			return err
		}
	}
	return first
}
