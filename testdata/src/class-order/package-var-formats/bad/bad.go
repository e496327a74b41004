// Package bad shows key formats kept in package variables and a global client.
package bad

import (
	"fmt"

	"github.com/go-redsync/redsync/v4"
)

var (
	stockKey  = "mall:stock:%d"
	couponKey = "mall:coupon:%d"
	rs        *redsync.Redsync
)

func Init(r *redsync.Redsync) { rs = r }

func mustLock(format string, id int) *redsync.Mutex {
	m := rs.NewMutex(fmt.Sprintf(format, id))
	if err := m.Lock(); err != nil {
		panic(err)
	}
	return m
}

func Buy(item, code int, apply func()) {
	defer mustLock(couponKey, code).Unlock()
	defer mustLock(stockKey, item).Unlock() // BUG: stock after coupon // want `^mall:stock:\* locked while mall:coupon:\* is held.*\(class-order\)$`
	apply()
}
