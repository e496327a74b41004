package integration

import (
	"context"
	"database/sql"
	"testing"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
	"github.com/lockvet/lockvet/runtime/zookeeper"
)

// The steps are those of "Changing store" in docs/zookeeper.md.
func TestChangingStoreNeedsAnEmptyFenceTable(t *testing.T) {
	t.Parallel()
	pool := openSQL(t, "pgx", testserver.StartPostgres(t).DSN())
	mustExec(t, pool, lockrt.PostgreSQL.FenceTable())
	db := lockrt.SQL(pool.BeginTx, nil).Fenced(lockrt.PostgreSQL)
	write := func(ctx context.Context, locks *lockrt.Client) error {
		return db.Transact(ctx, locks, []string{"wallet:1"}, func(context.Context, *sql.Tx) error { return nil })
	}
	onRedis := newLocks(t, testserver.AnyRedis(t).Start(t).Admin)
	onZooKeeper, err := zookeeper.New(zookeeper.Config{Servers: []string{testserver.StartZooKeeper(t).Addr}})
	must(t, err)
	closing(t, onZooKeeper)

	must(t, write(t.Context(), onRedis))
	wantErr(t, write(t.Context(), onZooKeeper), lockrt.ErrStaleFence)
	for _, next := range []*lockrt.Client{onZooKeeper, onRedis} {
		mustExec(t, pool, "TRUNCATE TABLE lockvet_fences")
		must(t, write(t.Context(), next))
		must(t, write(t.Context(), next))
	}
}
