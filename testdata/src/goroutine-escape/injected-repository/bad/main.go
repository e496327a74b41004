// This program shows a goroutine that writes through an interface under an injected lock.
package main

import (
	"context"
	"database/sql"
	"io"
	"log"
	"os"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/goroutine-escape/injected-repository/bad/cart"
)

func main() {
	db, _ := sql.Open("pgx", os.Getenv("DSN"))
	svc := cart.New(locker{redsync.New()}, repo{db})
	log.Print(svc.Empty(context.Background(), os.Args[1]))
}

type locker struct{ rs *redsync.Redsync }

func (l locker) Lock(ctx context.Context, key string) (io.Closer, error) {
	m := l.rs.NewMutex(key)
	if err := m.LockContext(ctx); err != nil {
		return nil, err
	}
	return closer{m}, nil
}

type closer struct{ m *redsync.Mutex }

func (c closer) Close() error {
	_, err := c.m.Unlock()
	return err
}

type repo struct{ db *sql.DB }

func (r repo) Delete(ctx context.Context, id string) error {
	_, err := r.db.ExecContext(ctx, "DELETE FROM carts WHERE id = $1", id)
	return err
}
