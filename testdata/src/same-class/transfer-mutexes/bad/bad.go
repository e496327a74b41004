// Package bad shows two accounts locked in argument order.
package bad

import (
	"errors"
	"sync"
)

type Account struct {
	ID    int64
	mu    sync.Mutex
	cents int64
}

func Transfer(from, to *Account, cents int64) error {
	if from.ID == to.ID {
		return errors.New("same account")
	}
	from.mu.Lock()
	defer from.mu.Unlock()
	to.mu.Lock() // BUG: the caller decides the order // want `^to\.mu locked while from\.mu is held.*\(same-class\)$`
	defer to.mu.Unlock()
	if from.cents < cents {
		return errors.New("not enough money")
	}
	from.cents -= cents
	to.cents += cents
	return nil
}
