package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

// settleTransactions reports the transactions that a frame began and that nobody can end after it.
func (r *run) settleTransactions(f *frame) {
	for i := range f.exits {
		e := &f.exits[i]
		var results, args []*value.Value
		e.txs = slices.DeleteFunc(e.txs, func(tx txState) bool {
			if tx.since < f.began {
				return false
			}
			if results == nil {
				results, args = r.reachable(f, e)
			}
			if slices.Contains(results, tx.handle) || slices.Contains(args, tx.handle) || tx.ended == 0 && tx.escape == escapeStored {
				return false
			}
			if tx.ended == 0 {
				r.noteLeftOpen(&tx, site{f, e.in}, r.fails(e, f.fn))
			}
			return true
		})
	}
}

// noteReplaced looks for a transaction that the same call began in an earlier round, and that nothing can end any more.
func (r *run) noteReplaced(s *state, c call) {
	old := s.tx(r.Find(value.Term{Form: value.Tx, N: r.along(c.site)}))
	if old == nil || old.ended != 0 || len(r.loops) == 0 {
		return
	}
	l, kept := r.loops[len(r.loops)-1], r.Empty
	for _, d := range s.defers {
		kept = r.Append(kept, d.args)
	}
	reachable := old.escape == escapeStored || l.frame.path != c.path
	for _, reg := range s.regs {
		kept = r.Append(kept, reg.value)
	}
	r.reach(s, kept, func(v *value.Value) { reachable = reachable || v == old.handle })
	old.many = old.many || reachable
	if !reachable && s.lastBranch != nil {
		at := site{c.frame, s.lastBranch}
		r.noteLeftOpen(old, at, false)
		old.ended = model.Rollback
	}
}

func (r *run) noteLeftOpen(tx *txState, at site, failing bool) {
	if !tx.foreign && !tx.many && !tx.excused && (tx.escape == escapeNone || tx.endedAfterLoan) && !r.root.fn.Has(flow.Test) && !isMain(at.fn) &&
		r.first(seenKey{what: "open", at: r.along(tx.site), more: r.Bool(failing).N}) {
		r.unlessBatched(tx.transaction, failing, func(tx *transaction) {
			if r.first(seenKey{what: "left open", at: r.along(tx.site)}) {
				r.noteTx(observe.LeftOpen, tx, at, at, site{}, nil)
			}
		})
	}
}

// unlessBatched runs log when the run is over, if the transaction's rounds could be told apart or that does not matter.
func (r *run) unlessBatched(tx *transaction, anyway bool, log func(*transaction)) {
	r.atEnd(func() {
		if anyway || !tx.batched {
			log(tx)
		}
	})
}

// excuseOpen is told of a branch on an error that was not decided, and excuses the transactions which need no end on that side.
func (r *run) excuseOpen(s *state, at site, cond *value.Value, holds bool) {
	test := bare(cond)
	if holds = holds == (test == cond); len(s.txs) == 0 || test.Kind != flow.Error {
		return
	}
	isNil := test.Form == value.Equal && test.B == r.Nil
	if isNil && !holds && test.A.Form == value.Part && test.A.A.Name == model.ContextErr {
		r.noteEnded(s, test.A.A.A.B)
	}
	over := !isNil && holds && r.namesVariable(test, model.MeansEnded)
	cancelled := !isNil && holds && r.namesVariable(test, model.MeansCancelled)
	for i := range s.txs {
		tx := &s.txs[i]
		// A function that returns, untested, an error which no use of its transaction gave, is giving up:
		// its deferred rollback is not taken to find that error nil.
		givesUp := isNil && holds && !r.Mentions(test.A, tx.handle) && slices.ContainsFunc(trailTo(at), func(at site) bool { return at.in.Has(flow.Defer) })
		tx.excused = tx.excused || tx.ended == 0 && (givesUp || over || cancelled && tx.cancelledBy != nil)
	}
}

// noteEnded is told that a path has seen a context end. Its transactions need no rollback there.
func (r *run) noteEnded(s *state, ctx *value.Value) {
	for i := range s.txs {
		s.txs[i].excused = s.txs[i].excused || s.txs[i].endsWith(ctx)
	}
}
