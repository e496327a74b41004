// Package good shows two switches on one value that never pair a later class with an earlier one.
package good

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

func Adjust(ctx context.Context, rs *redsync.Redsync, refund bool, id string, fn func() error) error {
	var first, second string
	if refund {
		first, second = "wallet:"+id, "points:"+id
	} else {
		first, second = "stock:"+id, "coupon:"+id
	}
	a, b := rs.NewMutex(first), rs.NewMutex(second)
	if err := a.LockContext(ctx); err != nil {
		return err
	}
	defer a.Unlock()
	if err := b.LockContext(ctx); err != nil {
		return err
	}
	defer b.Unlock()
	return fn()
}
