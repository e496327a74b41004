// Package bad shows keys that a request's method lists and slices.Concat joins.
package bad

import (
	"context"
	"slices"

	lockrt "github.com/lockvet/lockvet/runtime"
)

type Swap struct{ From, To string }

func side(user string) []string {
	return []string{"wallet:" + user, "points:" + user, "coupon:" + user}
}

func (s Swap) Keys() []string { return slices.Concat(side(s.From), side(s.To)) }

func Run(ctx context.Context, locks *lockrt.Client, s Swap, fn func(context.Context) error) error {
	return locks.Do(ctx, s.Keys(), fn) // BUG: six keys // want `^6 keys in one multi-lock.*\(too-many-keys\)$`
}
