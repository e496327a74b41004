// Package bad shows prefixes looked up in a package's map by a constant.
package bad

import "github.com/go-redsync/redsync/v4"

type Kind int

const (
	Funds Kind = iota
	Stock
)

var prefixes = map[Kind]string{Funds: "funds:", Stock: "stock:"}

func with(rs *redsync.Redsync, k Kind, id string, fn func() error) error {
	m := rs.NewMutex(prefixes[k] + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}

func Sell(rs *redsync.Redsync, id string, fn func() error) error {
	return with(rs, Stock, id, func() error {
		return with(rs, Funds, id, fn) // BUG: funds after stock // want `^funds:\* locked while stock:\* is held.*\(class-order\)$`
	})
}
