package interp

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

func (r *run) releaseBy(s *state, c call, row *model.Row) {
	lock := r.lockOf(s, c, row)
	if slices.Contains(r.latches, lock.id) {
		return
	}
	if a := r.release(s, c, lock); a != nil && a.distributed && !row.Has(model.Detaches) {
		r.noteCancellable(c, a)
	}
}

// release frees a lock, and returns the acquisition that this ends, or nil.
func (r *run) release(s *state, c call, lock lockRef) *acquisition {
	if lock.id.Form == value.Nil {
		r.releaseFailed(s, c.site, func(a *acquisition) bool { return a.distributed })
		return nil
	}
	i := r.holding(s, lock)
	if i < 0 && r.releaseFailed(s, c.site, func(a *acquisition) bool { return a.id == lock.id }) {
		return nil
	}
	taken := slices.ContainsFunc(r.acquired, func(a *acquisition) bool { return a.id == lock.id })
	if i < 0 && !taken {
		i = r.likeliest(s, c, s.holds, lock)
	}
	if i >= 0 {
		a := s.holds[i].acquisition
		if s.holds[i].restored {
			s.borrowed = append(s.borrowed, lock)
		}
		if g := s.holds[i].handed; g != nil && !c.within.once {
			r.noteEscape(a, g, c.site, observe.ReleasedTwice)
		}
		r.excuse(s, &s.holds[i])
		r.free(s, i, c.site)
		return a
	}
	r.outcome.Did |= flow.Unlocks
	if !r.tookOnPath(s, lock) && len(r.goroutines) > 0 {
		r.freedByOthers = addNew(r.freedByOthers, lock.id)
	}
	if g := c.within.goroutine; g != nil {
		lock, taken = r.releaseInherited(s, c, g, lock), false
	}
	id := r.name(s, lock).ID
	// What a loop or a wrapper's books release in vain is the root's own lock on another path.
	again := c.within.goroutine == nil && slices.ContainsFunc(r.acquired, func(a *acquisition) bool {
		return a.counted && a.keys[0].ID == id || len(r.loops) > 0 && a.keys[0].ID == id && a.id != lock.id || a.isKeyed() && (lock.distributed || mapKeyOf(lock.id) != nil)
	})
	if (!taken || !lock.distributed) && !again && !slices.Contains(s.borrowed, lock) {
		s.borrowed = append(s.borrowed, lock)
	}
	return nil
}

func (r *run) tookOnPath(s *state, lock lockRef) bool {
	return slices.ContainsFunc(s.took, func(t taking) bool { return t.id == lock.id })
}

// likeliest returns the hold that a release most likely means when it names none exactly, or -1.
// To take it for no release at all would make leaks of aliases.
func (r *run) likeliest(s *state, c call, holds []hold, lock lockRef) int {
	id := r.name(s, lock).ID
	sameKind := func(h *hold) bool {
		// A release in vain that follows a nearer taking by the same code belongs to that.
		return h.distributed == lock.distributed && !h.once && !slices.ContainsFunc(s.took, func(t taking) bool {
			return t.in == h.in && t.time > h.since && commonDepth(t.site, c.site) > commonDepth(h.site, c.site)
		})
	}
	if i := lastIndex(holds, func(h *hold) bool {
		return sameKind(h) && id != "" && (h.keys[0].ID == id || lock.elsewhere && strings.HasSuffix(h.keys[0].ID, id))
	}); i >= 0 {
		return i
	}
	isPointer := func(v *value.Value) bool { return v.Form != value.Field && v.Form != value.Global }
	return lastIndex(holds, func(h *hold) bool {
		if lock.distributed {
			return sameKind(h) && id == "" && (h.isPairedWith(c) || lock.elsewhere && (mapKeyOf(lock.id) == nil || r.Mentions(h.id, mapKeyOf(lock.id))))
		}
		return sameKind(h) && h.leaked == 0 && (isPointer(lock.id) || isPointer(h.id))
	})
}

// isPairedWith reports whether a release is made by a method of the type whose method took the lock.
func (a *acquisition) isPairedWith(c call) bool {
	// Where the key is known and was not taken from a list, its release names it too.
	isVague := a.keys[0].ID == "" || a.loop != nil && soundsLikeAcquire(a.loop.frame.fn)
	areSiblings := a.fn != c.fn && a.fn.Has(flow.Method) && c.fn.Has(flow.Method) && flow.Owner(a.fn.Name) == flow.Owner(c.fn.Name)
	return isVague && areSiblings && soundsLikeAcquire(a.fn) && soundsLikeRelease(c.fn)
}

// free ends a hold.
func (r *run) free(s *state, i int, at site) {
	h := s.holds[i]
	s.holds = slices.Delete(s.holds, i, i+1)
	a := h.acquisition
	a.releasedIn |= 1 << min(commonDepth(a.site, at), 63)
	a.releasedAt = at
	a.releasedAfterLoan = a.releasedAfterLoan || h.escape == escapeLent
	a.releasedOnSuccess = a.releasedOnSuccess || !h.failing
	for _, l := range r.loops {
		if !slices.Contains(l.freed, a) {
			l.freed = append(l.freed, a)
		}
	}
	if h.leaked == 0 {
		r.noteEarlyRelease(s, &h, at)
		r.noteOutliving(s, &h, at)
	}
}

// renew follows a renewal both ways. One that fails means that there is nothing left to release.
func (r *run) renew(s *state, c call, handle *value.Value) []*state {
	i := r.holding(s, r.distributed(s, handle))
	if i < 0 || c.in.Has(flow.Unused) {
		return r.finish(s, c)
	}
	lost := s.fork()
	lost.holds = slices.Delete(lost.holds, i, i+1)
	r.succeed(s, c, r.True, r.Nil)
	r.succeed(lost, c, r.False, r.Make(value.Term{Form: value.Failure, N: r.here(c.site)}))
	return []*state{s, lost}
}

func (r *run) closeSession(s *state, c call, session *value.Value) {
	for i := range s.txs {
		if tx := &s.txs[i]; tx.ended == 0 && tx.pool == session {
			r.endTx(s, c.site, tx, model.Rollback, true)
		}
	}
	for i := len(s.holds) - 1; i >= 0; i-- {
		if s.holds[i].session == session {
			r.excuse(s, &s.holds[i])
			r.free(s, i, c.site)
		}
	}
}

func (r *run) noteCancellable(c call, a *acquisition) {
	ctx := c.context()
	for ctx.Is(value.Context) && ctx.Name != detached && ctx.Name != unseen && (ctx.Name != cancellable || ctx != a.context) {
		ctx = ctx.A
	}
	mayEnd := ctx.Is(value.Param) || ctx != nil && ctx.Name == cancellable
	if !mayEnd || !r.owns(c.fn) || !r.first(seenKey{what: "cancellable", a: a, at: r.along(c.site)}) {
		return
	}
	r.atEnd(func() {
		r.log.Releases = append(r.log.Releases, observe.Release{
			Place: observe.Place{At: c.fn.Pos(c.in)}, Lock: r.describe(a, a.keys[0]), Weakness: observe.Cancellable,
		})
	}, a)
}
