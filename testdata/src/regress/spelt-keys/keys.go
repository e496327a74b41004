// Package keys shows keys that come from placeholders, String methods and builders.
package keys

import (
	"fmt"
	"strings"

	"github.com/go-redsync/redsync/v4"
)

type Shop struct{ rs *redsync.Redsync }

const stockTpl = "stock:{id}"

func (s *Shop) ReplaceKeys(id string) error {
	c := s.rs.NewMutex(strings.ReplaceAll("coupon:{id}", "{id}", id))
	if err := c.Lock(); err != nil {
		return err
	}
	defer c.Unlock()
	m := s.rs.NewMutex(strings.Replace(stockTpl, "{id}", id, 1))
	if err := m.Lock(); err != nil { // want `\(class-order\)$`
		return err
	}
	defer m.Unlock()
	return nil
}

type kind int

func (k kind) String() string {
	switch k {
	case kWallet:
		return "wallet"
	case kCoupon:
		return "coupon"
	}
	return "x"
}

const (
	kWallet kind = iota
	kCoupon
)

func key(k kind, id any) string { return fmt.Sprintf("lock:%s:%v", k, id) }

func (s *Shop) Stringer(id int) error {
	c := s.rs.NewMutex(key(kCoupon, id))
	if err := c.Lock(); err != nil {
		return err
	}
	defer c.Unlock()
	m := s.rs.NewMutex(key(kWallet, id))
	if err := m.Lock(); err != nil { // want `\(class-order\)$`
		return err
	}
	defer m.Unlock()
	return nil
}

func joinKey(parts ...any) string {
	var b strings.Builder
	for i, p := range parts {
		if i > 0 {
			b.WriteByte(':')
		}
		fmt.Fprint(&b, p)
	}
	return b.String()
}

func (s *Shop) Variadic(id int) error {
	c := s.rs.NewMutex(joinKey("coupon", id))
	if err := c.Lock(); err != nil {
		return err
	}
	defer c.Unlock()
	m := s.rs.NewMutex(joinKey("wallet", id))
	if err := m.Lock(); err != nil { // want `\(class-order\)$`
		return err
	}
	defer m.Unlock()
	return nil
}
