// This program shows a package's default locker, set by main and used by handlers that main only
// registers.
package main

import (
	"net/http"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/class-order/default-locker-variable/bad/api"
	"example.com/fixtures/class-order/default-locker-variable/bad/lock"
)

func main() {
	lock.Default = locker{redsync.New()}
	http.HandleFunc("/buy", api.Buy)
}

type locker struct{ rs *redsync.Redsync }

func (l locker) Lock(key string) (func() (bool, error), error) {
	m := l.rs.NewMutex(key)
	return m.Unlock, m.Lock()
}
