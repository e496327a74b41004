// Package bad shows steps in a slice, run under a lock of a later class.
package bad

import (
	"context"
	"fmt"

	"github.com/go-redsync/redsync/v4"
)

type step struct {
	name string
	run  func(context.Context, string) error
}

type Saga struct{ rs *redsync.Redsync }

func (s *Saga) charge(ctx context.Context, id string) error {
	m := s.rs.NewMutex("payment:" + id)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	_, err := m.UnlockContext(ctx)
	return err
}

func (s *Saga) mail(context.Context, string) error { return nil }

func (s *Saga) Run(ctx context.Context, id string) error {
	m := s.rs.NewMutex("inventory:" + id)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	for _, st := range []step{{"charge", s.charge}, {"mail", s.mail}} {
		if err := st.run(ctx, id); err != nil { // BUG: funds after stock // want `^payment:\* locked while inventory:\* is held.*\(class-order\)$`
			return fmt.Errorf("%s: %w", st.name, err)
		}
	}
	return nil
}
