// Package good shows goroutines of WaitGroup.Go joined by a deferred Wait.
package good

import (
	"context"
	"sync"

	"github.com/jmoiron/sqlx"
	"github.com/redis/rueidis/rueidislock"
)

func Reprice(ctx context.Context, l rueidislock.Locker, db *sqlx.DB, shop string, items []string) error {
	var wg sync.WaitGroup
	ctx, cancel, err := l.WithContext(ctx, "prices:"+shop)
	if err != nil {
		return err
	}
	defer cancel()
	defer wg.Wait()
	for _, item := range items {
		wg.Go(func() {
			db.MustExec("UPDATE prices SET cents = cents + 1 WHERE item = ?", item)
		})
	}
	return nil
}
