// Package bad shows a goroutine that does unrelated work under a multi-lock.
package bad

import (
	"context"
	"net/http"
	"time"

	"github.com/bsm/redislock"
)

func Merge(ctx context.Context, c *redislock.Client, a, b string, merge func() error) error {
	l, err := c.ObtainMulti(ctx, []string{"profile:" + a, "profile:" + b}, time.Minute, nil)
	if err != nil {
		return err
	}
	go http.Get("http://localhost/refresh") // BUG: started under a multi-lock // want `^goroutine started under profile:\*.*\(goroutine-escape\)$`
	err = merge()
	l.Release(ctx)
	return err
}
