// Package bad shows optional keys that can all be added on one path.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

type Order struct{ ID, User, Item, Code, Promo, Gift string }

func Place(ctx context.Context, locks *lockrt.Client, o Order, fn func(context.Context) error) error {
	keys := []string{"order:" + o.ID, "wallet:" + o.User, "stock:" + o.Item}
	if o.Code != "" {
		keys = append(keys, "coupon:"+o.Code)
	}
	if o.Promo != "" {
		keys = append(keys, "campaign:"+o.Promo)
	}
	if o.Gift != "" {
		keys = append(keys, "points:"+o.Gift)
	}
	return locks.Do(ctx, keys, fn) // BUG: up to six keys // want `^6 keys in one multi-lock.*\(too-many-keys\)$`
}
