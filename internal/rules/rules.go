// Package rules is the catalogue of everything that lockvet reports.
package rules

import (
	"errors"
	"slices"

	"github.com/lockvet/lockvet/internal/spelling"
)

// A Rule is one kind of finding.
type Rule struct {
	// ID is the name that messages, the configuration and ignore comments use.
	ID       string
	Analyzer string
	Summary  string
	// Strict rules report breaches of review policy, and are off unless asked for.
	Strict bool
	// YieldsTo is the rule that speaks instead when both see the same bug.
	YieldsTo string
}

// The rules that code outside their own analyzer refers to.
const (
	Cycle           = "cycle"
	LockLeak        = "lock-leak"
	TxLeak          = "tx-leak"
	ReleaseContext  = "release-context"
	RuntimeMismatch = "runtime-mismatch"
	BadIgnore       = "bad-ignore"
	UnusedIgnore    = "unused-ignore"
)

// All lists the rules in the order of the manual.
var All = []Rule{
	{ID: "class-order", Analyzer: "lockorder", Summary: "a lock is taken while one of a later class is held"},
	{ID: Cycle, Analyzer: "lockorder", Summary: "locks are taken in conflicting orders", YieldsTo: "class-order"},
	{ID: "same-class", Analyzer: "lockorder", Summary: "the input decides the order of two locks of one kind", YieldsTo: LockLeak},
	{ID: "relock", Analyzer: "lockorder", Summary: "a lock is taken while it is already held", YieldsTo: LockLeak},
	{ID: LockLeak, Analyzer: "lockorder", Summary: "a path leaves a lock held"},
	{ID: "unchecked-lock", Analyzer: "lockorder", Summary: "work goes on although the lock may not be held", YieldsTo: "goroutine-escape"},
	{ID: "goroutine-escape", Analyzer: "lockorder", Summary: "a goroutine outlives the lock that it relies on"},
	{ID: "too-many-keys", Analyzer: "lockorder", Summary: "more distributed keys are held than the limit allows"},
	{ID: "manual-multilock", Analyzer: "lockorder", Summary: "distributed locks are taken one by one", Strict: true},

	{ID: "early-unlock", Analyzer: "txscope", Summary: "a lock is released before its transaction commits"},
	{ID: "lock-in-tx", Analyzer: "txscope", Summary: "a distributed lock is taken inside a transaction", YieldsTo: "early-unlock"},
	{ID: TxLeak, Analyzer: "txscope", Summary: "a path neither commits nor rolls back"},
	{ID: "tx-bypass", Analyzer: "txscope", Summary: "the pool is used while its transaction is open"},
	{ID: "tx-after-end", Analyzer: "txscope", Summary: "a transaction is used after it has ended", YieldsTo: "tx-goroutine"},
	{ID: "tx-goroutine", Analyzer: "txscope", Summary: "a goroutine outlives the transaction that it uses"},

	{ID: "spin", Analyzer: "spinretry", Summary: "a lock is retried with no pause or a short, fixed one"},
	{ID: "endless-retry", Analyzer: "spinretry", Summary: "a lock is retried with no way to give up", YieldsTo: "spin"},

	{ID: "no-expiry", Analyzer: "leasecheck", Summary: "a hand-made Redis lock can outlive its holder for ever"},
	{ID: "unsafe-release", Analyzer: "leasecheck", Summary: "a release can delete another holder's lock"},
	{ID: ReleaseContext, Analyzer: "leasecheck", Summary: "a lock is released with a context that may be cancelled", Strict: true},
	{ID: "coarse-key", Analyzer: "leasecheck", Summary: "one constant key guards work on a single entity", Strict: true},

	{ID: RuntimeMismatch, Analyzer: "setupcheck", Summary: "the runtime's order or key limit is not the analyzer's"},
	{ID: BadIgnore, Analyzer: "setupcheck", Summary: "an ignore comment lacks a reason or a known rule"},
	{ID: UnusedIgnore, Analyzer: "setupcheck", Summary: "an ignore comment hides nothing"},
}

// Named returns the rule with that id, or an error that names the nearest one.
func Named(id string) (Rule, error) {
	if i := slices.IndexFunc(All, func(r Rule) bool { return r.ID == id }); i >= 0 {
		return All[i], nil
	}
	ids := make([]string, len(All))
	for i, rule := range All {
		ids[i] = rule.ID
	}
	return Rule{}, errors.New(spelling.Unknown("rule", id, ids))
}
