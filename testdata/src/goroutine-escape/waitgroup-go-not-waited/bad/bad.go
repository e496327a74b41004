// Package bad shows goroutines of WaitGroup.Go that are waited for after the release.
package bad

import (
	"context"
	"sync"

	"github.com/jmoiron/sqlx"
	"github.com/redis/rueidis/rueidislock"
)

func Reprice(ctx context.Context, l rueidislock.Locker, db *sqlx.DB, shop string, items []string) error {
	var wg sync.WaitGroup
	defer wg.Wait()
	ctx, cancel, err := l.WithContext(ctx, "prices:"+shop)
	if err != nil {
		return err
	}
	defer cancel()
	for _, item := range items {
		wg.Go(func() { // BUG: the release is deferred last, so it runs first // want `^goroutine started under prices:\*.*\(goroutine-escape\)$`
			db.MustExec("UPDATE prices SET cents = cents + 1 WHERE item = ?", item)
		})
	}
	return nil
}
