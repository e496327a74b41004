package runtime_test

import (
	"context"
	"database/sql"
	"fmt"

	lockrt "github.com/lockvet/lockvet/runtime"
)

// openShop stands in for lockrt.New and sql.Open.
func openShop() (*lockrt.Client, *sql.DB) {
	s := &stage{}
	locks, err := lockrt.NewWithStore(stageStore{s})
	if err != nil {
		panic(err)
	}
	return locks, sql.OpenDB(stageConn{s})
}

func ExampleDB_Transact() {
	locks, pool := openShop()
	db := lockrt.SQL(pool.BeginTx, nil)

	err := db.Transact(context.Background(), locks, []string{"stock:42"}, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE stock SET units = $1 WHERE sku = 42", 9)
		return err
	})
	fmt.Println(err, pool.Close())
	// Output: <nil> <nil>
}

func ExampleDB_AfterCommit() {
	locks, pool := openShop()
	db := lockrt.SQL(pool.BeginTx, nil)

	restock := func(ctx context.Context) error {
		lease, err := locks.Lock(ctx, "stock:42")
		if err != nil {
			return err
		}
		defer func() { _ = lease.Release(ctx) }()
		ctx = lease.Context()

		tx, err := pool.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		handle, err := db.AfterCommit(ctx, lease, tx)
		if err != nil {
			return err
		}
		defer func() { _ = handle.Rollback() }()

		if _, err := tx.ExecContext(ctx, "UPDATE stock SET units = $1 WHERE sku = 42", 100); err != nil {
			return err
		}
		return handle.Commit()
	}
	fmt.Println(restock(context.Background()), pool.Close())
	// Output: <nil> <nil>
}

func ExampleDialect_FenceTable() {
	fmt.Println(lockrt.PostgreSQL.FenceTable())
	fmt.Println(lockrt.MySQL.FenceTable())
	// Output:
	// CREATE TABLE IF NOT EXISTS lockvet_fences (name TEXT COLLATE "C" PRIMARY KEY, fence BIGINT NOT NULL)
	// CREATE TABLE IF NOT EXISTS lockvet_fences (name VARBINARY(64) PRIMARY KEY, fence BIGINT NOT NULL) ENGINE=InnoDB
}
