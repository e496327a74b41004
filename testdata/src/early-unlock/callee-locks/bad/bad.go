// Package bad shows a callee two calls down that locks and unlocks inside its caller's transaction.
package bad

import (
	"context"

	"github.com/jmoiron/sqlx"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
)

type Loyalty struct {
	db   *sqlx.DB
	etcd *clientv3.Client
}

func (l *Loyalty) Review(ctx context.Context, user, text string) error {
	tx, err := l.db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.ExecContext(ctx, "INSERT INTO reviews VALUES ($1, $2)", user, text); err != nil {
		return err
	}
	if err := l.thank(ctx, tx, user, len(text)); err != nil { // BUG: the points lock is gone before Commit // want `^/locks/points/\*.*\(early-unlock\)$`
		return err
	}
	return tx.Commit()
}

func (l *Loyalty) thank(ctx context.Context, tx *sqlx.Tx, user string, length int) error {
	return l.addPoints(ctx, tx, user, min(length/10, 50))
}

func (l *Loyalty) addPoints(ctx context.Context, tx *sqlx.Tx, user string, n int) error {
	sess, err := concurrency.NewSession(l.etcd)
	if err != nil {
		return err
	}
	defer sess.Close()
	mu := concurrency.NewMutex(sess, "/locks/points/"+user)
	if err := mu.Lock(ctx); err != nil {
		return err
	}
	defer mu.Unlock(ctx)
	var have int
	if err := tx.GetContext(ctx, &have, "SELECT points FROM members WHERE id = $1", user); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, "UPDATE members SET points = $1 WHERE id = $2", have+n, user)
	return err
}
