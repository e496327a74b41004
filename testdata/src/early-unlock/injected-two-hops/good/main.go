// Both the lock and the transaction runner are wired here.
package main

import (
	"context"
	"database/sql"
	"log"
	"os"

	"github.com/redis/go-redis/v9"

	"example.com/fixtures/early-unlock/injected-two-hops/good/kv"
	"example.com/fixtures/early-unlock/injected-two-hops/good/mutex"
	"example.com/fixtures/early-unlock/injected-two-hops/good/pg"
	"example.com/fixtures/early-unlock/injected-two-hops/good/quota"
)

func main() {
	db, err := sql.Open("pgx", os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	backend := &kv.Client{RDB: redis.NewClient(&redis.Options{})}
	service := &quota.Service{Locks: &mutex.Locker{Backend: backend}, Store: pg.Runner{DB: db}}
	if err := service.Spend(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
