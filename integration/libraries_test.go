package integration

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	gormmysql "gorm.io/driver/mysql"
	gormpostgres "gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// An execFunc runs a statement in one transaction.
type execFunc func(ctx context.Context, query string) error

// A library is a database library's DB with the type of its transactions hidden.
type library interface {
	transact(ctx context.Context, locks *lockrt.Client, keys []string, fn func(context.Context, execFunc) error) error
	// begin begins a transaction as the library's user would, and calls AfterCommit.
	begin(ctx context.Context, lease *lockrt.Lease) (execFunc, *lockrt.Tx, error)
	fenced(lockrt.Dialect) library
	withTimeout(time.Duration) library
}

type typedLibrary[T any] struct {
	db      *lockrt.DB[T]
	beginTx func(context.Context) (T, error)
	exec    func(context.Context, T, string) error
}

func (l typedLibrary[T]) execIn(tx T) execFunc {
	return func(ctx context.Context, query string) error { return l.exec(ctx, tx, query) }
}

func (l typedLibrary[T]) transact(ctx context.Context, locks *lockrt.Client, keys []string, fn func(context.Context, execFunc) error) error {
	return l.db.Transact(ctx, locks, keys, func(ctx context.Context, tx T) error { return fn(ctx, l.execIn(tx)) })
}

func (l typedLibrary[T]) begin(ctx context.Context, lease *lockrt.Lease) (execFunc, *lockrt.Tx, error) {
	tx, err := l.beginTx(ctx)
	if err != nil {
		return nil, nil, err
	}
	handle, err := l.db.AfterCommit(ctx, lease, tx)
	return l.execIn(tx), handle, err
}

func (l typedLibrary[T]) fenced(d lockrt.Dialect) library {
	l.db = l.db.Fenced(d)
	return l
}

func (l typedLibrary[T]) withTimeout(d time.Duration) library {
	l.db = l.db.WithTimeout(d)
	return l
}

type execTx interface {
	lockrt.SQLTx
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

func sqlLibrary[T execTx](begin func(context.Context, *sql.TxOptions) (T, error)) library {
	return typedLibrary[T]{
		db:      lockrt.SQL(begin, nil),
		beginTx: func(ctx context.Context) (T, error) { return begin(ctx, nil) },
		exec: func(ctx context.Context, tx T, query string) error {
			_, err := tx.ExecContext(ctx, query)
			return err
		},
	}
}

func entLibrary(driver *entsql.Driver) library {
	return typedLibrary[dialect.Tx]{
		db:      lockrt.SQL(driver.BeginTx, nil),
		beginTx: driver.Tx,
		exec:    func(ctx context.Context, tx dialect.Tx, query string) error { return tx.Exec(ctx, query, []any{}, nil) },
	}
}

func pgxLibrary(t *testing.T, dsn string) library {
	pool, err := pgxpool.New(context.Background(), dsn)
	must(t, err)
	t.Cleanup(pool.Close)
	return typedLibrary[pgx.Tx]{
		db:      lockrt.Pgx(pool.BeginTx, pgx.TxOptions{}),
		beginTx: pool.Begin,
		exec: func(ctx context.Context, tx pgx.Tx, query string) error {
			_, err := tx.Exec(ctx, query)
			return err
		},
	}
}

func gormLibrary(t *testing.T, dialector gorm.Dialector) library {
	db, err := gorm.Open(dialector, &gorm.Config{Logger: logger.Discard})
	must(t, err)
	return typedLibrary[*gorm.DB]{
		db: lockrt.Gorm(db, nil),
		beginTx: func(ctx context.Context) (*gorm.DB, error) {
			tx := db.WithContext(ctx).Begin()
			return tx, tx.Error
		},
		exec: func(_ context.Context, tx *gorm.DB, query string) error { return tx.Exec(query).Error },
	}
}

func openSQL(t testing.TB, driver, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, dsn)
	must(t, err)
	return closing(t, db)
}

// An engine is a kind of database server, and the libraries that are tested on it.
type engine struct {
	name, driver string
	dialect      lockrt.Dialect
	start        func(*testing.T) (addr string)
	dsn          func(addr string) string
	libraries    map[string]func(t *testing.T, pool *sql.DB, dsn string) library

	// commit is how the drivers spell it, and sleep is a statement with a %g for seconds.
	commit, sleep string
}

func plainSQL(_ *testing.T, pool *sql.DB, _ string) library { return sqlLibrary(pool.BeginTx) }

var postgres = engine{
	name: "PostgreSQL", driver: "pgx", dialect: lockrt.PostgreSQL, commit: "commit", sleep: "SELECT pg_sleep(%g)",
	start: func(t *testing.T) string { return testserver.StartPostgres(t).Addr },
	dsn:   func(addr string) string { return testserver.Postgres{Addr: addr}.DSN() },
	libraries: map[string]func(*testing.T, *sql.DB, string) library{
		"sql": plainSQL,
		"pgx": func(t *testing.T, _ *sql.DB, dsn string) library { return pgxLibrary(t, dsn) },
		"sqlx": func(_ *testing.T, pool *sql.DB, _ string) library {
			return sqlLibrary(sqlx.NewDb(pool, "pgx").BeginTxx)
		},
		"bun": func(_ *testing.T, pool *sql.DB, _ string) library {
			return sqlLibrary(bun.NewDB(pool, pgdialect.New()).BeginTx)
		},
		"ent": func(_ *testing.T, pool *sql.DB, _ string) library {
			return entLibrary(entsql.OpenDB(dialect.Postgres, pool))
		},
		"gorm": func(t *testing.T, pool *sql.DB, _ string) library {
			return gormLibrary(t, gormpostgres.New(gormpostgres.Config{Conn: pool}))
		},
	},
}

var mariaDB = engine{
	name: "MariaDB", driver: "mysql", dialect: lockrt.MySQL, commit: "COMMIT", sleep: "DO SLEEP(%g)",
	start: func(t *testing.T) string { return testserver.StartMariaDB(t).Addr },
	dsn:   func(addr string) string { return testserver.MariaDB{Addr: addr}.DSN() },
	libraries: map[string]func(*testing.T, *sql.DB, string) library{
		"sql": plainSQL,
		"gorm": func(t *testing.T, pool *sql.DB, _ string) library {
			return gormLibrary(t, gormmysql.New(gormmysql.Config{Conn: pool}))
		},
	},
}
