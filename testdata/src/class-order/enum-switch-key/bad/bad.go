// Package bad shows a key whose prefix a switch on a constant picks.
package bad

import (
	"strconv"
	"strings"

	"github.com/go-redsync/redsync/v4"
)

type Kind int

const (
	Points Kind = iota
	Voucher
)

func (k Kind) key(id int64) string {
	var b strings.Builder
	switch k {
	case Points:
		b.WriteString("points:")
	case Voucher:
		b.WriteString("voucher:")
	}
	b.WriteString(strconv.FormatInt(id, 10))
	return b.String()
}

func Trade(rs *redsync.Redsync, id int64, fn func() error) error {
	a, b := rs.NewMutex(Voucher.key(id)), rs.NewMutex(Points.key(id))
	if err := a.Lock(); err != nil {
		return err
	}
	defer a.Unlock()
	if err := b.Lock(); err != nil { // BUG: asset after coupon // want `^points:\* locked while voucher:\* is held.*\(class-order\)$`
		return err
	}
	defer b.Unlock()
	return fn()
}
