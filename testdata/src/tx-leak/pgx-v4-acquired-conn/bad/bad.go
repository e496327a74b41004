// Package bad shows a pgx v4 transaction on an acquired connection that one path leaves open.
package bad

import (
	"context"

	"github.com/jackc/pgx/v4"
)

func Count(ctx context.Context, conn *pgx.Conn) (n int, err error) {
	tx, err := conn.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.Serializable})
	if err != nil {
		return 0, err
	}
	if err := tx.QueryRow(ctx, "SELECT count(*) FROM carts").Scan(&n); err != nil {
		return 0, err // BUG: still open // want `^this path leaves the transaction.*\(tx-leak\)$`
	}
	return n, tx.Commit(ctx)
}
