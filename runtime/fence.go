package runtime

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrStaleFence means that a later holder of a key has already begun a transaction,
// so this one was rolled back. It also matches [ErrLost].
var ErrStaleFence = fmt.Errorf("%w: the database has seen a later holder's fence", ErrLost)

// A Dialect is a kind of database in which fences can be checked.
type Dialect int

const (
	// PostgreSQL is the dialect of PostgreSQL.
	PostgreSQL Dialect = iota + 1
	// MySQL is the dialect of MySQL and MariaDB.
	MySQL
)

// FenceTable returns the statement that creates the table for [DB.Fenced], unless it
// exists. A row holds the SHA-256 of a key, in hex, and the greatest fence seen for it.
func (d Dialect) FenceTable() string {
	if d == MySQL {
		return "CREATE TABLE IF NOT EXISTS lockvet_fences (name VARBINARY(64) PRIMARY KEY, fence BIGINT NOT NULL) ENGINE=InnoDB"
	}
	return `CREATE TABLE IF NOT EXISTS lockvet_fences (name TEXT COLLATE "C" PRIMARY KEY, fence BIGINT NOT NULL)`
}

// statements runs the fence's SQL in one transaction.
type statements struct {
	exec  func(ctx context.Context, query string, args []any) error
	count func(ctx context.Context, query string, args []any) (int, error)
	// questionMarks is set if the library wants ? for an argument in every dialect.
	questionMarks bool
}

// checkFences leaves the fence rows locked until tx ends, so that a later holder's
// transaction waits for this one, and an earlier holder's is refused.
func (db *DB[T]) checkFences(ctx context.Context, leases []*Lease, tx T) error {
	fences := map[string]int64{}
	var keys []string
	for _, lease := range leases {
		for _, key := range lease.Keys().Write {
			// A digest fits the column whatever the key's length and bytes.
			name := fmt.Sprintf("%x", sha256.Sum256([]byte(lease.keeper.prefix+key)))
			if _, seen := fences[name]; !seen {
				fences[name], keys = lease.Fence(key), append(keys, key)
			}
		}
	}
	if len(fences) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, db.timeout)
	defer cancel()
	var accepted int
	run, err := db.driver.statements(tx)
	if err == nil {
		accepted, err = db.dialect.raise(ctx, run, fences)
	}
	switch {
	case err != nil:
		return fmt.Errorf("lockvet: checking fences: %w", withEnd(ctx, err))
	case accepted != len(fences):
		return fmt.Errorf("%w: keys %q", ErrStaleFence, keys)
	}
	return nil
}

// raise stores each fence unless a greater one is there, and returns how many were not outdone.
func (d Dialect) raise(ctx context.Context, run statements, fences map[string]int64) (int, error) {
	var rows []string
	var args []any
	for _, name := range slices.Sorted(maps.Keys(fences)) { // one order, so that no two transactions deadlock
		args = append(args, name, fences[name])
		if d == MySQL || run.questionMarks {
			rows = append(rows, "(?, ?)")
		} else {
			rows = append(rows, fmt.Sprintf("($%d, $%d)", len(args)-1, len(args)))
		}
	}
	insert := "INSERT INTO lockvet_fences (name, fence) VALUES " + strings.Join(rows, ", ")
	if d == PostgreSQL {
		return run.count(ctx, "WITH accepted AS ("+insert+
			" ON CONFLICT (name) DO UPDATE SET fence = excluded.fence WHERE lockvet_fences.fence <= excluded.fence"+
			" RETURNING 1) SELECT count(*) FROM accepted", args)
	}

	// MySQL counts an equal fence and a refused one alike as no row changed, so they are
	// read back: FOR UPDATE to see past a snapshot, by the index to lock no other row.
	if err := run.exec(ctx, insert+" ON DUPLICATE KEY UPDATE fence = GREATEST(fence, VALUES(fence))", args); err != nil {
		return 0, err
	}
	matches := strings.Join(slices.Repeat([]string{"(name = ? AND fence = ?)"}, len(rows)), " OR ")
	return run.count(ctx, "SELECT count(*) FROM lockvet_fences FORCE INDEX (PRIMARY) WHERE "+matches+" FOR UPDATE", args)
}
