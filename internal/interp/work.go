package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

// work notes a call into unknown code. Ours says that the user's own code is behind it, which may well write.
func (r *run) work(s *state, c call, store *value.Value, ours bool) {
	r.outcome.Did |= flow.Works
	r.use(s, c, store)
	if len(s.txs) > 0 {
		reached := r.reached(s, r.List(c.args...))
		for i := range s.txs {
			if tx := &s.txs[i]; tx.ended == 0 && ours && slices.Contains(reached, tx.handle) {
				r.guard(s, tx, true, slices.ContainsFunc(c.args, func(arg *value.Value) bool { return r.resource(s, arg) == tx.handle }))
			}
		}
	}
	if ours {
		r.noteWork(s, c.site)
	}
}

// write notes a change to a database or to Redis.
func (r *run) write(s *state, c call, store *value.Value) {
	r.use(s, c, store)
	r.noteWork(s, c.site)
	for g := c.within.goroutine; g != nil && !renews(c); g = g.outer {
		g.writes = true
		for _, signal := range s.signalled {
			g.early = addNew(g.early, signal)
		}
	}
	for _, h := range s.holds {
		if h.handed != nil && h.distributed {
			r.noteEscape(h.acquisition, h.handed, c.site, observe.HandedOver)
		}
	}
}

// use notes that a call is made on a store, which may be nil.
func (r *run) use(s *state, c call, store *value.Value) {
	for _, h := range s.holds {
		if !h.distributed {
			continue
		}
		if store == nil {
			continue
		}
		if c.name != "" {
			r.noteEntity(c, h.acquisition)
		}
		h.stores = addNew(h.stores, store)
		if h.handed != nil && slices.Contains(h.handed.stores, store) {
			r.noteEscape(h.acquisition, h.handed, c.site, observe.HandedOver)
		}
	}
	for g := c.within.goroutine; g != nil && g.watched && !renews(c); g = g.outer {
		g.touch(r, s, r.List(c.args...))
		if store != nil {
			g.stores = addNew(g.stores, store)
		}
	}
}

// renews reports whether a goroutine's call is to, or inside, a lock type's method for extending a lease.
func renews(c call) bool {
	return soundsLikeRenewal(c.name) ||
		slices.ContainsFunc(trailTo(c.site)[c.within.goroutine.depth+1:], func(at site) bool { return soundsLikeRenewal(at.fn.Name) })
}

// noteEntity logs a constant key around a call that is told which entity to work on.
func (r *run) noteEntity(c call, a *acquisition) {
	if len(a.keys) > 1 || a.keys[0].value.Form != value.Text || soundsLikeSingleton(a.keys[0].ID) || r.root.fn.Has(flow.Test) {
		return
	}
	entity := r.Search(r.List(c.explicit()...), func(v *value.Value) bool {
		name := flow.Last(v.Name)
		isID := name == "id" || len(name) > 1 && (name[len(name)-2:] == "ID" || name[len(name)-2:] == "Id")
		return isID && v.Is(value.Param, value.Field) && r.isInput(v) && !r.isReceiver(v.Root())
	})
	if entity == nil || !r.first(seenKey{what: "coarse", a: a}) {
		return
	}
	r.atEnd(func() {
		lock := r.describe(a, a.keys[0])
		r.log.CoarseLocks = append(r.log.CoarseLocks, observe.CoarseLock{Place: observe.Place{At: lock.TakenAt}, Lock: lock, Entity: label(entity, r.root)})
	}, a)
}

// doesGuardedWork reports whether a goroutine relies on a lock that it was started under.
func (r *run) doesGuardedWork(g *goroutine, a *acquisition) bool {
	if slices.ContainsFunc(g.ownLocks, (*acquisition).isLock) {
		return false
	}
	if g.writes || a.multi || g.touched[r.Find(value.Term{Form: value.Lock, A: a.id})] != nil ||
		slices.ContainsFunc(g.stores, func(store *value.Value) bool { return slices.Contains(a.stores, store) }) {
		return true
	}
	return r.Search(a.id, func(v *value.Value) bool {
		isMaterial := v.Is(value.Param, value.Load, value.Part) && !r.isReceiver(v.Root()) || v == a.id && !v.IsConst()
		return isMaterial && v.Kind != flow.Context && g.touched[v] != nil
	}) != nil
}
