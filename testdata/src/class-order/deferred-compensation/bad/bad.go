// Package bad shows a deferred refund that runs before the later lock is released.
package bad

import "github.com/go-redsync/redsync/v4"

type Shop struct{ rs *redsync.Redsync }

func (s *Shop) refund(user string) {
	m := s.rs.NewMutex("balance:" + user)
	if m.Lock() == nil {
		m.Unlock()
	}
}

func (s *Shop) Buy(user, item string, take func() error) (err error) {
	m := s.rs.NewMutex("stock:" + item)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	defer func() {
		if err != nil {
			s.refund(user) // BUG: funds after stock // want `^balance:\* locked while stock:\* is held.*\(class-order\)$`
		}
	}()
	return take()
}
