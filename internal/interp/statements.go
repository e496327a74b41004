package interp

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
	"github.com/lockvet/lockvet/internal/wiring"
)

// An earlyRelease is a lock that was released while a transaction that it guarded was open.
type earlyRelease struct {
	lock *acquisition
	// along identifies the release; the acquisition keeps its site.
	along int64
	// waits says that the release takes effect when the transaction ends through its handle.
	waits bool
}

// chain ends a call whose first result, unless it is an error, stands for on.
func (r *run) chain(s *state, c call, on *value.Value) []*state {
	r.shape(s, c, func(kind flow.Kind) *value.Value {
		if kind == flow.Ref {
			return r.Make(value.Term{Form: value.Derived, Name: derivation(on), N: r.here(c.site), A: r.resource(s, on)})
		}
		return nil
	})
	return []*state{s}
}

func (r *run) statement(s *state, c call, row *model.Row) []*state {
	on := c.operand(row, row.On)
	handle, writes := r.resource(s, on), row.Has(model.Writes) || isWrite(c, c.operand(row, row.Value))
	tx := s.tx(handle)
	if tx == nil && row.Has(model.OnTx) && len(s.holds) > 0 && handle.Form == value.Param {
		tx = r.open(s, &transaction{site: c.site, handle: handle, foreign: true})
	}
	store := handle
	switch {
	case tx != nil && tx.ended == 0:
		r.guard(s, tx, writes, true)
		tx.batched = tx.batched || slices.ContainsFunc(r.loops, func(l *loop) bool { return l.batches && l.began < tx.since && tx.since < l.roundBegan })
		store = tx.pool
	case tx != nil && !tx.reusable:
		r.noteAfterEnd(c.site, tx)
	default:
		r.noteBypass(s, c.site, handle, observe.PoolStatement)
	}
	if writes {
		r.write(s, c, store)
	} else {
		r.use(s, c, store)
	}
	if row.Has(model.Chains) {
		return r.chain(s, c, on)
	}
	return r.finish(s, c)
}

// isWrite reads a query's first word. Where the text is not known, the method's name decides.
func isWrite(c call, query *value.Value) bool {
	if query != nil && query.Pieces()[0].Form == value.Text {
		word, _, _ := strings.Cut(strings.TrimSpace(query.Pieces()[0].Name), " ")
		switch word = strings.ToLower(strings.TrimSpace(word)); word {
		case "select", "show", "set":
			return false
		case "insert", "update", "delete", "merge", "replace":
			return true
		}
	}
	return strings.Contains(flow.Last(c.name), "Exec")
}

// guard notes that the critical sections on a path use a transaction. Local ones count only if that is certain.
func (r *run) guard(s *state, tx *txState, writes, certain bool) {
	tx.wrote = tx.wrote || writes
	for i := range s.holds {
		if h := &s.holds[i]; certain || h.distributed {
			h.guards, h.wrote = tx.transaction, h.wrote || writes
		}
	}
}

func (r *run) noteEarlyRelease(s *state, h *hold, at site) {
	if h.guards == nil {
		return
	}
	tx := s.tx(h.guards.handle)
	if tx == nil || tx.ended != 0 || tx.early.lock != nil || h.addsNothing() {
		return
	}
	if !h.distributed {
		owner := h.id.Variable()
		takesTurns := owner.Form == value.Alloc || tx.foreign || slices.ContainsFunc(owner.Cells, func(cell *value.Value) bool {
			return s.env.Get(cell) != nil && r.resource(s, s.env.Get(cell)) == tx.handle
		})
		if takesTurns || !h.wrote || h.shared || h.once {
			return
		}
	}
	if h.releases == nil {
		h.releases = map[int64]site{}
	}
	h.releases[r.along(at)] = at
	tx.early = earlyRelease{h.acquisition, r.along(at), h.tied != nil}
}

func (r *run) noteLockInTx(s *state, a *acquisition) {
	for _, tx := range s.txs {
		if tx.ended == 0 && !tx.foreign {
			r.noteTx(observe.LockedInside, tx.transaction, tx.site, a.site, site{}, a)
		}
	}
}

func (r *run) noteAfterEnd(at site, tx *txState) {
	what := observe.UsedAfterCommit
	if tx.ended == model.Rollback {
		what = observe.UsedAfterRollback
	}
	several := tx.many || slices.ContainsFunc(r.loops, func(l *loop) bool { return l.some != nil })
	if !tx.reusable && !several && !r.root.fn.Has(flow.Test) && r.first(seenKey{what: "ended", at: r.along(tx.endedAt)}) {
		ended := tx.endedAt
		r.unlessBatched(tx.transaction, what == observe.UsedAfterRollback, func(tx *transaction) { r.noteTx(what, tx, ended, at, ended, nil) })
	}
}

func (r *run) noteBypass(s *state, at site, pool *value.Value, what observe.TxHappening) {
	for _, tx := range s.txs {
		// Tests look in from outside on purpose, to see what is isolated.
		if tx.ended == 0 && !tx.foreign && !tx.pinned && tx.handle != pool && r.samePool(tx.pool, pool) && !r.root.fn.Has(flow.Test) {
			r.noteTx(what, tx.transaction, tx.site, at, site{}, nil)
		}
	}
}

func (r *run) samePool(a, b *value.Value) bool {
	if a.Form == value.Session {
		a = a.A
	}
	if b.Form == value.Session {
		b = b.A
	}
	if a == b {
		return a.Form != value.Nil
	}
	// Two fields of one service that were given the same pool.
	if location(a) == nil || location(b) == nil || location(a).Name == location(b).Name || a.Root() != b.Root() && a.Root().Form != value.Global {
		return false
	}
	origin := func(v *value.Value) *wiring.Source {
		source := r.stored(v).Only()
		if source != nil && source.In != nil && (source.In.Op == flow.OpBox || source.In.Op == flow.OpClosure && source.In.Has(flow.Receiver)) {
			return source.Parts[0]
		}
		return source
	}
	first, second := origin(a), origin(b)
	return first != nil && second != nil && first.Place != "" && first.Place == second.Place
}
