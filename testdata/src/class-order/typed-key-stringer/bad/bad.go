// Package bad shows keys built by the String method of a struct.
package bad

import (
	"context"
	"fmt"

	"github.com/redis/rueidis/rueidislock"
)

type Kind string

const (
	Payment  Kind = "payment"
	Campaign Kind = "campaign"
)

type Key struct {
	Kind Kind
	ID   int64
}

func (k Key) String() string { return fmt.Sprintf("lock:%s:%d", k.Kind, k.ID) }

func with(ctx context.Context, l rueidislock.Locker, k Key, fn func(context.Context) error) error {
	ctx, cancel, err := l.WithContext(ctx, k.String())
	if err != nil {
		return err
	}
	defer cancel()
	return fn(ctx)
}

func Join(ctx context.Context, l rueidislock.Locker, campaign, payment int64, fn func(context.Context) error) error {
	return with(ctx, l, Key{Campaign, campaign}, func(ctx context.Context) error {
		return with(ctx, l, Key{Payment, payment}, fn) // BUG: funds after activity // want `^lock:payment:\* locked while lock:campaign:\* is held.*\(class-order\)$`
	})
}
