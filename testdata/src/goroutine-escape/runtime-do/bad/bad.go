// Package bad shows a goroutine that takes the context of Do and outlives it.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Ship(ctx context.Context, locks *lockrt.Client, id string, send func(context.Context)) error {
	return locks.Do(ctx, []string{"parcel:" + id}, func(ctx context.Context) error {
		go send(ctx) // BUG: outlives the lease // want `^goroutine started under parcel:\*.*\(goroutine-escape\)$`
		return nil
	})
}
