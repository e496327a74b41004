package runtime

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
)

// A driver is what the runtime needs of a database library.
type driver[T any] struct {
	begin    func(context.Context) (T, error)
	commit   func(context.Context, T) error
	rollback func(context.Context, T) error
	// bind returns the transaction as a callback with this context should get it.
	bind func(context.Context, T) T
	// statements returns the means to run the fence's statements in a transaction.
	statements func(T) (statements, error)
}

func unbound[T any](_ context.Context, tx T) T { return tx }

func isNil[T any](value T) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// SQLTx is a transaction of database/sql, sqlx, bun or ent.
type SQLTx interface {
	Commit() error
	Rollback() error
}

// SQL describes a database of database/sql, sqlx, bun or ent by the method that
// begins its transactions. The options may be nil.
//
//	lockrt.SQL(db.BeginTx, nil)  // database/sql, bun, ent
//	lockrt.SQL(db.BeginTxx, nil) // sqlx
func SQL[T SQLTx](begin func(context.Context, *sql.TxOptions) (T, error), options *sql.TxOptions) *DB[T] {
	return newDB(driver[T]{
		begin:      func(ctx context.Context) (T, error) { return begin(ctx, options) },
		commit:     func(_ context.Context, tx T) error { return tx.Commit() },
		rollback:   func(_ context.Context, tx T) error { return tx.Rollback() },
		bind:       unbound[T],
		statements: sqlStatements[T],
	}, begin != nil)
}

func sqlStatements[T SQLTx](tx T) (statements, error) {
	querier, ok := SQLTx(tx).(interface {
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		ExecContext(context.Context, string, ...any) (sql.Result, error)
	})
	if !ok {
		return statements{}, fmt.Errorf("%T has no QueryContext and ExecContext (ent adds them with its sql/execquery feature)", tx)
	}
	_, isBun := SQLTx(tx).(interface {
		RunInTx(context.Context, *sql.TxOptions, func(context.Context, T) error) error
	})
	return statements{
		questionMarks: isBun,
		exec: func(ctx context.Context, query string, args []any) error {
			_, err := querier.ExecContext(ctx, query, args...)
			return err
		},
		count: func(ctx context.Context, query string, args []any) (int, error) {
			return scanCount(querier.QueryContext(ctx, query, args...))
		},
	}, nil
}

func scanCount(rows *sql.Rows, err error) (count int, _ error) {
	if err != nil {
		return 0, err
	}
	if rows.Next() {
		err = rows.Scan(&count)
	}
	err = errors.Join(err, rows.Close(), rows.Err())
	return count, err
}

// PgxTx is a transaction of pgx, whose QueryRow returns Row.
type PgxTx[Row any] interface {
	Commit(context.Context) error
	Rollback(context.Context) error
	QueryRow(ctx context.Context, query string, args ...any) Row
}

// Pgx describes a pool or connection of pgx by the method that begins its transactions.
//
//	lockrt.Pgx(pool.BeginTx, pgx.TxOptions{})
func Pgx[T PgxTx[Row], Row interface{ Scan(...any) error }, Options any](begin func(context.Context, Options) (T, error), options Options) *DB[T] {
	return newDB(driver[T]{
		begin:    func(ctx context.Context) (T, error) { return begin(ctx, options) },
		commit:   func(ctx context.Context, tx T) error { return tx.Commit(ctx) },
		rollback: func(ctx context.Context, tx T) error { return tx.Rollback(ctx) },
		bind:     unbound[T],
		statements: func(tx T) (statements, error) {
			return statements{
				exec: func(context.Context, string, []any) error { return errors.New("pgx needs the PostgreSQL dialect") },
				count: func(ctx context.Context, query string, args []any) (count int, err error) {
					err = tx.QueryRow(ctx, query, args...).Scan(&count)
					return count, err
				},
			}, nil
		},
	}, begin != nil)
}

// GormDB is *gorm.DB.
type GormDB[T any] interface {
	WithContext(context.Context) T
	Begin(...*sql.TxOptions) T
	Commit() T
	Rollback() T
	Exec(query string, args ...any) T
	Raw(query string, args ...any) T
	Rows() (*sql.Rows, error)
	AddError(error) error
}

// Gorm describes a database of gorm. The options may be nil.
//
//	lockrt.Gorm(db, nil)
func Gorm[T GormDB[T]](db T, options *sql.TxOptions) *DB[T] {
	// An interface cannot name the Error field, but adding no error returns it.
	errorOf := func(result T) error { return result.AddError(nil) }
	return newDB(driver[T]{
		begin: func(ctx context.Context) (T, error) {
			tx := db.WithContext(ctx).Begin(options)
			return tx, errorOf(tx)
		},
		commit:   func(_ context.Context, tx T) error { return errorOf(tx.Commit()) },
		rollback: func(_ context.Context, tx T) error { return errorOf(tx.Rollback()) },
		bind:     func(ctx context.Context, tx T) T { return tx.WithContext(ctx) },
		statements: func(tx T) (statements, error) {
			return statements{
				questionMarks: true,
				exec: func(ctx context.Context, query string, args []any) error {
					return errorOf(tx.WithContext(ctx).Exec(query, args...))
				},
				count: func(ctx context.Context, query string, args []any) (int, error) {
					return scanCount(tx.WithContext(ctx).Raw(query, args...).Rows())
				},
			}, nil
		},
	}, !isNil(db))
}
