// This program shows a unit of work behind interfaces, with repositories made for each transaction.
package main

import (
	"context"
	"log"
	"os"

	"github.com/go-redsync/redsync/v4"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/fixtures/clean/unit-of-work-interfaces/good/shop"
)

func main() {
	pool, _ := pgxpool.New(context.Background(), os.Getenv("DSN"))
	svc := shop.Service{Units: units{pool}, Reads: repo{pool}, Locks: locks{redsync.New()}}
	log.Print(svc.Sell(context.Background(), os.Args[1]))
}

type execer interface {
	Exec(context.Context, string, ...any) (pgconn.CommandTag, error)
}

type repo struct{ db execer }

func (r repo) Touch(ctx context.Context, id string) error {
	_, err := r.db.Exec(ctx, "UPDATE stock SET seen = now() WHERE id = $1", id)
	return err
}

type units struct{ pool *pgxpool.Pool }

type unit struct{ pgx.Tx }

func (u units) Begin(ctx context.Context) (shop.Unit, error) {
	tx, err := u.pool.Begin(ctx)
	return unit{tx}, err
}

func (u unit) Stock() shop.Repo { return repo{u.Tx} }

type locks struct{ rs *redsync.Redsync }

func (l locks) Hold(key string) (func(), error) {
	m := l.rs.NewMutex(key)
	return func() { m.Unlock() }, m.Lock()
}
