// Command fixed runs a flash sale through a checkout that locks wallet, stock and
// coupon, and then checks its books. With no flags it needs no server.
package main

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"io"
	"log"
	"os"

	"github.com/alicebob/miniredis/v2"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/redis/go-redis/v9"
	_ "modernc.org/sqlite"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func main() {
	redisAddr := flag.String("redis", "", "`host:port` of a Redis server (default: an embedded one)")
	postgresURL := flag.String("postgres", "", "`URL` of a PostgreSQL database in which to create tables (default: SQLite, in memory)")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *redisAddr, *postgresURL); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, redisAddr, postgresURL string) (err error) {
	if redisAddr == "" {
		embedded, err := miniredis.Run()
		if err != nil {
			return err
		}
		defer embedded.Close()
		redisAddr = embedded.Addr()
	}
	rdb := redis.NewClient(&redis.Options{Addr: redisAddr})
	defer func() { err = errors.Join(err, rdb.Close()) }()
	locks, err := lockrt.New(rdb)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, locks.Close()) }()

	pool, err := openPool(postgresURL)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pool.Close()) }()
	db := lockrt.SQL(pool.BeginTx, nil)
	if postgresURL != "" {
		if _, err := pool.ExecContext(ctx, lockrt.PostgreSQL.FenceTable()); err != nil {
			return err
		}
		db = db.Fenced(lockrt.PostgreSQL)
	}

	sale, err := openSale(ctx, pool)
	if err != nil {
		return err
	}
	if err := sale.rush(ctx, (&shop{locks, db}).checkout); err != nil {
		return err
	}
	return sale.audit(ctx, out)
}

func openPool(postgresURL string) (*sql.DB, error) {
	if postgresURL != "" {
		return sql.Open("pgx", postgresURL)
	}
	pool, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // each connection would have a database of its own
	return pool, nil
}
