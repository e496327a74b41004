// Package bad shows two wallets locked one by one through the runtime.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Transfer(ctx context.Context, locks *lockrt.Client, from, to string, fn func(context.Context) error) error {
	a, err := locks.Lock(ctx, "wallet:"+from)
	if err != nil {
		return err
	}
	defer a.Release(ctx)
	b, err := locks.Lock(a.Context(), "wallet:"+to) // BUG: the input decides the order // want `^wallet:\* locked while another wallet:\* is held.*\(same-class\)$`
	if err != nil {
		return err
	}
	defer b.Release(ctx)
	return fn(b.Context())
}
