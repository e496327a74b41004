package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

// A transaction is one call that begins one, on whichever path.
type transaction struct {
	site
	handle *value.Value
	// cancelledBy is the context whose cancellation rolls it back, or nil.
	cancelledBy *value.Value
	library     string
	// foreign says that the root was given it; site is then its first use.
	foreign bool
	// pinned says that statements on its pool join it.
	pinned bool
	// reusable says that its handle goes back to the pool when it ends.
	reusable bool
	// many says that a loop keeps several of them open, for which one handle stands.
	many bool
	// batched says that a loop begins and ends it by a count, so that which round does what is not known.
	batched        bool
	endedAfterLoan bool
}

// A txState is a transaction as it stands on a path.
type txState struct {
	txStatus
	since   int32
	endedAt site
	wrote   bool
}

type txStatus struct {
	*transaction
	pool *value.Value
	// ended is Commit or Rollback, or 0 while it is open.
	ended  model.Action
	escape escape
	early  earlyRelease
	lease  *acquisition
	// excused says that the path has found it ended already, or is one that does not occur.
	excused bool
}

// The names of derived handles that are more than another name.
const (
	savepoint  = "savepoint"
	tiedHandle = "tied"
	ownerToken = "token"
)

// resource returns the pool, session or transaction that a value stands for.
func (r *run) resource(s *state, v *value.Value) *value.Value {
	for range longestCopyChain {
		switch {
		case v.Is(value.Box, value.Derived):
			v = v.A
		case v.Form == value.Closure && v.In != nil && v.In.Has(flow.Receiver):
			v = v.A.B
		case v.Form == value.Alloc && v.Kind.Composite() && s.env.Get(v) != nil:
			v = s.env.Get(v)
		default:
			return v
		}
	}
	return v
}

func derivation(v *value.Value) string {
	if v = v.Unbox(); v.Form == value.Derived {
		return v.Name
	}
	return ""
}

func (s *state) tx(handle *value.Value) *txState {
	if i := slices.IndexFunc(s.txs, func(tx txState) bool { return tx.handle == handle }); i >= 0 {
		return &s.txs[i]
	}
	return nil
}

func (r *run) open(s *state, tx *transaction) *txState {
	if known := r.transactions[tx.handle]; known != nil {
		tx = known
	}
	r.transactions[tx.handle] = tx
	s.txs = slices.DeleteFunc(s.txs, func(old txState) bool { return old.handle == tx.handle })
	s.txs = append(s.txs, txState{txStatus: txStatus{transaction: tx}, since: r.tick()})
	return &s.txs[len(s.txs)-1]
}

// beginOn opens a transaction, or a savepoint if on is one already, and returns its handle.
func (r *run) beginOn(s *state, c call, row *model.Row, on *value.Value) *value.Value {
	pool := r.resource(s, on)
	if outer := s.tx(pool); pool.Form == value.Tx && outer == nil || outer != nil && !outer.reusable {
		return r.Make(value.Term{Form: value.Derived, Name: savepoint, N: r.here(c.site), A: pool})
	}
	r.noteReplaced(s, c)
	r.noteBypass(s, c.site, pool, observe.PoolBegin)
	tx := &transaction{
		site: c.site, handle: r.Make(value.Term{Form: value.Tx, N: r.along(c.site)}),
		library: flow.Owner(flow.Owner(model.Name(c.name))), reusable: row.Has(model.InPlace),
		pinned: row.Has(model.Pinned) || flow.Last(flow.Owner(c.name)) == "Tx" || !pool.IsPath() && pool.Form != value.Session && mayBeTx(pool),
	}
	if row.Has(model.CancelEnds) {
		tx.cancelledBy = c.context()
	}
	if tx.reusable {
		tx.handle = pool
	}
	r.open(s, tx).pool = pool
	return tx.handle
}

// mayBeTx reports whether something that a transaction is begun on may be a transaction itself, as in gorm.
func mayBeTx(pool *value.Value) bool {
	return pool.Form == value.Param && containsFold(pool.Name, "tx") || pool.Is(value.Unknown, value.Result)
}

func (r *run) begin(s *state, c call, row *model.Row) []*state {
	on := c.operand(row, row.On)
	if on == nil {
		on = r.Make(value.Term{Form: value.Global, Name: flow.Owner(c.name)})
	}
	if row.Callback != 0 {
		out := r.transact(s, c, row, on, c.operand(row, row.Callback), c.context())
		for _, s := range out {
			r.passOn(s, c, s.result)
		}
		return out
	}
	failed, err := s.fork(), r.Make(value.Term{Form: value.Failure, N: r.here(c.site)})
	handle := r.beginOn(s, c, row, on)
	if row.Field != "" {
		s.result = r.Make(value.Term{Form: value.Derived, Name: derivation(handle), N: r.here(c.site), A: r.resource(s, handle)})
		failed.result = r.Make(value.Term{Form: value.Derived, A: err})
		r.assume(s, r.Equal(r.loadField(s, s.result, row.Field, flow.Error), r.Nil), true)
		r.assume(failed, r.Equal(r.loadField(failed, failed.result, row.Field, flow.Error), r.Nil), false)
		return []*state{s, failed}
	}
	r.succeed(s, c, handle, r.Nil)
	if !slices.Contains(c.results, flow.Error) {
		return []*state{s}
	}
	r.succeed(failed, c, r.Nil, err)
	return []*state{s, failed}
}

// succeed ends a call that returns a handle and an error.
func (r *run) succeed(s *state, c call, handle, err *value.Value) {
	r.shape(s, c, func(kind flow.Kind) *value.Value {
		switch kind {
		case flow.Error:
			return err
		case flow.Context:
			return r.Make(value.Term{Form: value.Context, A: c.context(), B: r.List(r.Nil, handle)})
		}
		return handle
	})
}

// transact runs a callback in a transaction. Each state's result is the error.
func (r *run) transact(s *state, c call, row *model.Row, on, callback, ctx *value.Value) []*state {
	handle := r.beginOn(s, c, row, on)
	args := []*value.Value{r.Make(value.Term{Form: value.Context, A: ctx, B: r.List(r.Nil, handle)}), handle}
	if fn := r.body(callback.Name); callback.Form == value.Closure && fn != nil &&
		!slices.ContainsFunc(fn.Params[:len(fn.Params)-fn.Free], func(p flow.Param) bool { return p.Kind == flow.Context }) {
		args = args[1:]
	}
	out := r.callBack(s, c, callback, args...)
	for _, s := range out {
		err, action := errorOf(s.result), model.Rollback
		if err == nil || !r.knownNotNil(s, err) {
			err, action = r.part(r.unknown(c.site, nil), 0, flow.Error), model.Commit
		}
		if tx := s.tx(handle); tx != nil && tx.ended == 0 {
			r.endTx(s, c.site, tx, action, true)
		} else if tx != nil && tx.ended == model.Commit && action == model.Commit {
			r.noteAfterEnd(c.site, tx)
		}
		s.result = err
	}
	return out
}

func (r *run) end(s *state, c call, row *model.Row) []*state {
	on := c.operand(row, row.On)
	handle := r.resource(s, on)
	tx := s.tx(handle)
	switch g := c.within.goroutine; {
	case derivation(on) == savepoint, handle.Is(value.Nil, value.Failure):
	case tx == nil && g != nil && handle.Is(value.Tx, value.Session):
		g.touch(r, s, handle).ends = true
	case tx == nil && handle.Is(value.Tx, value.Session), tx == nil && row.Has(model.InPlace):
	case tx == nil:
		// An end of something unknown may be that of a transaction whose handle was lost.
		if i := slices.IndexFunc(s.txs, func(tx txState) bool { return tx.ended == 0 && tx.escape != escapeNone }); i >= 0 {
			r.endTx(s, c.site, &s.txs[i], row.Does, true)
		} else if !handle.Is(value.Param) {
			r.loseOpen(s, handle)
		} else {
			r.endTx(s, c.site, r.open(s, &transaction{site: c.site, handle: handle, foreign: true}), row.Does, true)
		}
	case tx.ended == 0:
		r.endTx(s, c.site, tx, row.Does, derivation(on) == tiedHandle)
	case row.Does == model.Commit && !c.in.Has(flow.Defer): // a deferred one is meant for the paths that have not rolled back
		r.noteAfterEnd(c.site, tx)
	}
	return r.chain(s, c, on)
}

// loseOpen stops answering for open transactions after something was ended that may be one of them.
func (r *run) loseOpen(s *state, ended *value.Value) {
	if !r.isInput(ended) {
		s.txs = slices.DeleteFunc(s.txs, func(tx txState) bool { return tx.ended == 0 })
	}
}

func (r *run) endTx(s *state, at site, tx *txState, action model.Action, throughHandle bool) {
	early := tx.early
	switch {
	case action != model.Commit:
	case early.lock != nil && tx.wrote && (!early.waits || !throughHandle):
		released := early.lock.releases[early.along]
		cause := tx.site
		if commonDepth(at, released) > commonDepth(cause, released) {
			cause = at
		}
		r.noteTx(observe.UnlockedEarly, tx.transaction, cause, released, at, early.lock)
	case tx.lease != nil && !throughHandle:
		r.noteTx(observe.CommitPastHandle, tx.transaction, tx.site, at, at, tx.lease)
	}
	for _, g := range s.running {
		if use := g.touched[tx.handle]; use != nil && !use.ends {
			r.noteTx(observe.GoroutineOutlives, tx.transaction, tx.site, g.site, at, nil)
		}
	}
	tx.endedAfterLoan = tx.endedAfterLoan || tx.escape == escapeLent
	tx.txStatus, tx.endedAt = txStatus{transaction: tx.transaction, ended: action}, at
	for i := range s.holds {
		if h := &s.holds[i]; h.tied == tx.transaction {
			h.tied = nil
		}
	}
}

// tie makes a lease wait for a transaction.
func (r *run) tie(s *state, c call, lease, on *value.Value) []*state {
	failed, handle := s.fork(), r.resource(s, on)
	if tx := failed.tx(handle); tx != nil {
		r.endTx(failed, c.site, tx, model.Rollback, true)
	}
	r.succeed(failed, c, r.Nil, r.Make(value.Term{Form: value.Failure, N: r.here(c.site)}))
	if tx, i := s.tx(handle), r.holding(s, r.distributed(s, lease)); tx != nil && i >= 0 {
		tx.lease, s.holds[i].tied = s.holds[i].acquisition, tx.transaction
	}
	r.succeed(s, c, r.Make(value.Term{Form: value.Derived, Name: tiedHandle, A: handle}), r.Nil)
	return []*state{s, failed}
}

func (r *run) cancel(s *state, c call, ctx *value.Value) {
	for i := range s.txs {
		if tx := &s.txs[i]; tx.endsWith(ctx) {
			r.endTx(s, c.site, tx, model.Rollback, true)
		}
	}
}

// endsWith reports whether the end of a context rolls back a transaction that is still open.
func (tx *txState) endsWith(ctx *value.Value) bool {
	parent := tx.cancelledBy
	for parent != ctx && parent.Is(value.Context) && parent.Name != detached {
		parent = parent.A
	}
	return tx.ended == 0 && parent == ctx && ctx != nil && ctx.Name != detached
}

func isMain(fn *flow.Func) bool { return flow.Last(fn.Name) == "main" && !fn.Has(flow.Method) }

// noteTx logs an event of a transaction, blamed where its trail parts from that of its cause.
func (r *run) noteTx(what observe.TxHappening, tx *transaction, cause, event, ended site, lock *acquisition) {
	if !r.first(seenKey{what: "tx", a: lock, at: r.along(event), more: r.along(tx.site)<<4 | int64(what)}) {
		return
	}
	var involved []*acquisition
	if lock != nil {
		involved = append(involved, lock)
	}
	r.atEnd(func() {
		seen := observe.TxEvent{Place: r.placeOf(cause, event), What: what, BegunAt: r.usersCall(event, tx.site)}
		if ended.frame != nil {
			seen.EndedAt = r.usersCall(event, ended)
		}
		if lock != nil {
			seen.Lock = r.describe(lock, lock.keys[0])
		}
		if !r.root.fn.Has(flow.Test) || seen.At.InTest() {
			r.log.TxEvents = append(r.log.TxEvents, seen)
		}
	}, involved...)
}
