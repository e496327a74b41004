// This program shows services whose constructors each wrap the injected locker with a prefix.
package main

import (
	"log"
	"os"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/class-order/two-packages-own-lockers/bad/money"
	"example.com/fixtures/class-order/two-packages-own-lockers/bad/promo"
)

func main() {
	l := locker{redsync.New()}
	log.Print(promo.New(l, money.New(l)).Redeem(os.Args[1]))
}

type locker struct{ rs *redsync.Redsync }

func (l locker) Do(key string, fn func() error) error {
	m := l.rs.NewMutex(key)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}
