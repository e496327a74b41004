// Package bad shows a key locked again with a context that does not come from its lease.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func debit(ctx context.Context, locks *lockrt.Client, user string, save func(context.Context) error) error {
	return locks.Do(ctx, []string{"wallet:" + user}, save)
}

func Pay(ctx context.Context, locks *lockrt.Client, user string, save func(context.Context) error) error {
	lease, err := locks.Lock(ctx, "wallet:"+user)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	return debit(ctx, locks, user, save) // BUG: waits for its own lease // want `^wallet:\* locked again while it is held.*\(relock\)$`
}
