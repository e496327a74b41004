// Package bad shows one distributed key locked again by a callee.
package bad

import (
	"context"

	"github.com/redis/rueidis/rueidislock"
)

type Repo interface {
	SetState(ctx context.Context, id, state string) error
	Notify(ctx context.Context, id string) error
}

type Shipments struct {
	locker rueidislock.Locker
	repo   Repo
}

func shipmentKey(id string) string { return "shipment:" + id }

func (s *Shipments) Deliver(ctx context.Context, id string) error {
	ctx, release, err := s.locker.WithContext(ctx, shipmentKey(id))
	if err != nil {
		return err
	}
	defer release()
	if err := s.repo.Notify(ctx, id); err != nil {
		return err
	}
	return s.Close(ctx, id) // BUG: Close waits for the key held here // want `^shipment:\* locked again while it is held.*\(relock\)$`
}

func (s *Shipments) Close(ctx context.Context, id string) error {
	ctx, release, err := s.locker.WithContext(ctx, shipmentKey(id))
	if err != nil {
		return err
	}
	defer release()
	return s.repo.SetState(ctx, id, "closed")
}
