// Package bad shows a per-key local mutex released inside a gorm transaction.
package bad

import (
	"sync"

	"gorm.io/gorm"
)

type Counters struct {
	db    *gorm.DB
	locks sync.Map
}

func (c *Counters) lock(name string) func() {
	v, _ := c.locks.LoadOrStore(name, new(sync.Mutex))
	mu := v.(*sync.Mutex)
	mu.Lock()
	return mu.Unlock
}

func (c *Counters) Next(name string) (n int, err error) {
	err = c.db.Transaction(func(tx *gorm.DB) error {
		defer c.lock(name)() // BUG: released before the commit // want `^bad\.Counters\.locks\[\].*\(early-unlock\)$`
		if err := tx.Raw("SELECT n FROM counters WHERE name = ?", name).Scan(&n).Error; err != nil {
			return err
		}
		return tx.Exec("UPDATE counters SET n = ? WHERE name = ?", n+1, name).Error
	})
	return n + 1, err
}
