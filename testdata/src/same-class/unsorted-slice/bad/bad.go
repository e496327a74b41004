// Package bad shows seats locked in request order and collected for a later release.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

type Tickets interface {
	Issue(ctx context.Context, seats []string) error
}

type BoxOffice struct {
	rs      *redsync.Redsync
	tickets Tickets
}

func unlockAll(held []*redsync.Mutex) {
	for _, mu := range held {
		mu.Unlock()
	}
}

func (b *BoxOffice) lockSeats(ctx context.Context, seats []string) ([]*redsync.Mutex, error) {
	var held []*redsync.Mutex
	for _, seat := range seats {
		mu := b.rs.NewMutex("seat:" + seat)
		if err := mu.LockContext(ctx); err != nil { // BUG: the request decides the order // want `^seat:\* locked while another seat:\* is held.*\(same-class\)$`
			unlockAll(held)
			return nil, err
		}
		held = append(held, mu)
	}
	return held, nil
}

func (b *BoxOffice) Sell(ctx context.Context, seats []string) error {
	held, err := b.lockSeats(ctx, seats)
	if err != nil {
		return err
	}
	defer unlockAll(held)
	return b.tickets.Issue(ctx, seats)
}
