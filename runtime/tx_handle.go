package runtime

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	goruntime "runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// After either of these errors the transaction may still be running in the database.
// Its keys are no longer renewed, and stay locked until they expire.
var (
	// ErrCommitUnknown means that a commit may or may not take effect.
	ErrCommitUnknown = errors.New("lockvet: outcome of commit unknown")
	// ErrRollbackUnconfirmed means that the database did not answer a rollback.
	ErrRollbackUnconfirmed = errors.New("lockvet: rollback not confirmed")
)

// A Tx is the handle through which to end a transaction that a lease is tied to.
// The first Commit or Rollback counts, and later ones return [sql.ErrTxDone].
type Tx struct {
	commit, rollback func(context.Context) error
	abort            func()
	values           context.Context
	timeout          time.Duration

	leases  []*Lease
	pins    pins
	dropped goruntime.Cleanup
	ended   atomic.Bool
}

// pins holds the function that unpins each of a transaction's leases.
type pins []func(outcomeKnown bool)

func (p pins) unpin(outcomeKnown bool) {
	for _, unpin := range p {
		unpin(outcomeKnown)
	}
}

// pin takes in the live leases that lease is nested in, since their keys guard the transaction too.
func (t *Tx) pin(lease *Lease) error {
	if lease == nil {
		return store.Invalidf("nil lease")
	}
	for l := lease; l != nil; l = l.outer {
		unpin, err := l.pin()
		if err == nil {
			t.leases, t.pins = append(t.leases, l), append(t.pins, unpin)
		} else if l == lease {
			return err
		}
	}
	// A handle that is dropped unused must not keep its keys renewed for ever.
	t.dropped = goruntime.AddCleanup(t, func(p pins) { go p.unpin(false) }, t.pins)
	return nil
}

// Commit commits the transaction, or rolls it back and returns [ErrLost] if the lease
// has been lost. After [ErrCommitUnknown] the commit may yet take effect.
func (t *Tx) Commit() error {
	if !t.claim() {
		return sql.ErrTxDone
	}
	for _, lease := range t.leases {
		if err := lease.err(); err != nil {
			return join(fmt.Errorf("commit refused: %w", err), t.rollBack())
		}
	}
	known, err := t.end(t.commit, isRefusal)
	if !known {
		return fmt.Errorf("%w: %w", ErrCommitUnknown, err)
	}
	return err
}

// Rollback rolls the transaction back.
func (t *Tx) Rollback() error {
	if !t.claim() {
		return sql.ErrTxDone
	}
	return t.rollBack()
}

// claim reports whether the caller is the one to end the transaction.
func (t *Tx) claim() bool { return t != nil && !t.ended.Swap(true) }

func (t *Tx) rollBack() error {
	if known, err := t.end(t.rollback, func(error) bool { return false }); !known {
		return fmt.Errorf("%w: %w", ErrRollbackUnconfirmed, err)
	}
	return nil
}

// end runs a commit or rollback and then unpins. isFinal says whether an error
// shows that the transaction is over.
func (t *Tx) end(statement func(context.Context) error, isFinal func(error) bool) (known bool, err error) {
	t.dropped.Stop()
	defer func() { t.pins.unpin(known) }()
	ctx, cancel := context.WithTimeout(t.values, t.timeout)
	defer cancel()
	// Some drivers cannot be interrupted, and their keys must expire all the same.
	defer context.AfterFunc(ctx, func() {
		t.pins.unpin(false)
		t.abort()
	})()
	err = statement(ctx)
	return err == nil || isFinal(err), err
}

// refusalClasses are the classes of SQLSTATE with which a database turns a commit down:
// bad data, a deferred constraint, a failed transaction, a conflict, a trigger's exception.
var refusalClasses = []string{"22", "23", "25", "40", "P0"}

const (
	stateCompletionUnknown = "40003"
	pgxCommitRolledBack    = "commit unexpectedly resulted in rollback"
)

// go-sql-driver/mysql has no method that returns an error's SQLSTATE.
var mysqlState = regexp.MustCompile(`^Error \d+ \((\w{5})\): `)

// isRefusal reports whether err is the database's word that a commit did not happen.
func isRefusal(err error) bool {
	var state string
	var coded interface{ SQLState() string }
	if errors.As(err, &coded) {
		state = coded.SQLState()
	} else if match := mysqlState.FindStringSubmatch(err.Error()); match != nil {
		state = match[1]
	}
	refused := slices.ContainsFunc(refusalClasses, func(class string) bool { return strings.HasPrefix(state, class) })
	return refused && state != stateCompletionUnknown || err.Error() == pgxCommitRolledBack
}
