package integration

import (
	"fmt"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/lockvet/lockvet/internal/testserver"
)

// The kinds of violation.
const (
	doubleGrant = "two holders, or a fence that did not rise"
	staleWrite  = "a stale write was accepted"
	moneyLost   = "money was lost"
	misreported = "an outcome was misreported"
	waiterStuck = "a waiter was stuck"
)

// A lockEvent is a grant, the end of a holder's belief in it, or with no holder an empty restart.
type lockEvent struct {
	holder, fence int64
	granted       bool
}

type lockState struct{ holder, fence int64 }

// lockModel allows two holders only across an empty restart, and a falling fence never.
var lockModel = model(lockState{}, func(s lockState, e lockEvent) (bool, lockState) {
	switch {
	case e.granted:
		return s.holder == 0 && e.fence > s.fence, lockState{e.holder, e.fence}
	case e.holder == 0 || e.holder == s.holder:
		s.holder = 0
	}
	return true, s
})

// A posting is one side of a committed transfer.
type posting struct{ seen, change, fence int64 }

type accountState struct{ balance, fence int64 }

// accountModel has each transfer see the balance that the one before it left.
var accountModel = model(accountState{balance: openingBalance}, func(s accountState, p posting) (bool, accountState) {
	return p.seen == s.balance && p.fence > s.fence, accountState{s.balance + p.change, p.fence}
})

func model[State comparable, Event any](initial State, step func(State, Event) (bool, State)) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return initial },
		Step: func(state, event, _ any) (bool, any) { return step(state.(State), event.(Event)) },
	}
}

// An audit is what a closed bank's history shows.
type audit struct {
	violations  map[string]string // an example of each kind
	outcomes    map[outcome]int
	leases      int
	longestWait time.Duration
}

func (b *bank) audit() audit {
	a := audit{violations: map[string]string{}, outcomes: map[outcome]int{}}
	ledger, end := b.readLedger(), now()
	locks, postings, change := map[int][]porcupine.Operation{}, map[int][]porcupine.Operation{}, map[int]int64{}
	for id, r := range b.reports {
		a.outcomes[r.Outcome]++
		entry, inLedger := ledger[id]
		if r.Outcome != unknown && inLedger != (r.Outcome == committed) {
			a.violations[misreported] = fmt.Sprintf("%+v", r)
		}
		if r.Outcome == stuck {
			a.violations[waiterStuck] = fmt.Sprintf("%+v", r)
		}
		if r.Outcome == unknown {
			r.Returned = end
		}
		if r.Locked != 0 {
			a.leases, a.longestWait = a.leases+1, max(a.longestWait, time.Duration(r.Locked-r.Called))
		}
		for side, account := range r.Accounts {
			if r.Live != 0 {
				locks[account] = append(locks[account],
					porcupine.Operation{Input: lockEvent{id, r.Fences[side], true}, Call: r.Called, Return: r.Locked - 1},
					porcupine.Operation{Input: lockEvent{holder: id}, Call: r.Live, Return: r.Live})
			}
			if inLedger {
				p := posting{entry.seen[side], entry.amount * int64(2*side-1), r.Fences[side]}
				postings[account] = append(postings[account], porcupine.Operation{Input: p, Call: r.Locked, Return: r.Returned})
				change[account] += p.change
			}
		}
	}
	for account := range b.config.Load.Accounts {
		for _, restart := range b.restarts {
			locks[account] = append(locks[account], porcupine.Operation{Input: lockEvent{}, Call: restart.from, Return: restart.to})
		}
		if !b.linearizable(lockModel, locks[account]) {
			a.violations[doubleGrant] = accountKey(account)
		}
		if !b.linearizable(accountModel, postings[account]) {
			a.violations[staleWrite] = accountKey(account)
		}
		var balance int64
		must(b.t, b.db.QueryRow("SELECT balance FROM accounts WHERE id = $1", account).Scan(&balance))
		if want := openingBalance + change[account]; balance != want {
			a.violations[moneyLost] = fmt.Sprintf("%s has %d, and its ledger says %d", accountKey(account), balance, want)
		}
	}
	return a
}

func (b *bank) linearizable(m porcupine.Model, history []porcupine.Operation) bool {
	result := porcupine.CheckOperationsTimeout(m, history, 2*time.Minute)
	if result == porcupine.Unknown {
		b.t.Fatalf("porcupine did not decide a history of %d operations", len(history))
	}
	return result == porcupine.Ok
}

type ledgerEntry struct {
	amount int64
	seen   [2]int64
}

func (b *bank) readLedger() map[int64]ledgerEntry {
	rows, err := b.db.Query("SELECT id, amount, seen_from, seen_to FROM ledger")
	must(b.t, err)
	ledger := map[int64]ledgerEntry{}
	for rows.Next() {
		var id int64
		var e ledgerEntry
		must(b.t, rows.Scan(&id, &e.amount, &e.seen[0], &e.seen[1]))
		ledger[id] = e
	}
	must(b.t, rows.Err())
	return ledger
}

// awaitNothingLeft allows only the fence counters and the lists of clients, if they have an expiry.
func (b *bank) awaitNothingLeft() {
	if b.zooKeeper != nil {
		testserver.Await(b.t, "ZooKeeper to hold no request", b.zooKeeperIsEmpty)
	}
	for _, node := range b.nodes {
		if !node.IsPrimary() {
			continue
		}
		keys, err := node.Admin.Keys(b.t.Context(), "*").Result()
		must(b.t, err)
		for _, key := range keys {
			testserver.Await(b.t, key+" to go", func() bool {
				const gone = -2
				left := node.Admin.PTTL(b.t.Context(), key).Val()
				return left == gone || left > 0 && (strings.HasSuffix(key, ":fence") || strings.HasSuffix(key, ":clients"))
			})
		}
	}
}

func (b *bank) zooKeeperIsEmpty() bool {
	return strings.Contains(b.zooKeeper.Ask("mntr"), "zk_ephemerals_count\t0\n")
}
