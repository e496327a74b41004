package interp

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/value"
	"github.com/lockvet/lockvet/internal/wiring"
)

// A lockRef is a lock as a call names it.
type lockRef struct {
	// id is the address of a local lock, or the key or list of keys of a distributed one.
	id                        *value.Value
	distributed, shared, once bool
	// elsewhere says that the handle lives somewhere that this run did not make; id is then the handle if the key is not known.
	elsewhere bool
}

// An acquisition is one call that takes one lock, on whichever path and in whichever round.
type acquisition struct {
	site
	lockRef
	keys                    []heldKey
	try, multi, handMade    bool
	session, owner, context *value.Value
	loop                    *loop

	// releasedIn has a bit for each depth of frame in which some path both took and released it.
	releasedIn uint64
	releasedAt site
	// releases holds the sites that release it inside a transaction.
	releases map[int64]site
	// outlives is the least depth of frame that it was returned to by design.
	outlives          int
	goesRoundAt       site
	managed           bool
	releasedAfterLoan bool
	// dies and survives say that some path through it panics, and that some path does not.
	dies, survives bool

	// inside is set if the call is to a balanced function that was not followed, and says what that takes.
	inside *Take
	// registers lists the locks whose owners its critical section makes known, by adding them to something.
	registers  []*acquisition
	summarised bool
	// names are the arguments by which wrappers were told its key.
	names []*value.Value

	claimUse
	retries []*retry
	// repeats says that it is made again after it has succeeded.
	repeats bool
	// stores are what its critical section makes calls on.
	stores []*value.Value
	// guardedWork and bareWork are the work done with it held, and after it failed.
	guardedWork, bareWork map[int64]site
}

type heldKey struct {
	value *value.Value
	order.Lock
	shared bool
}

type acquisitionKey struct {
	along int64
	id    *value.Value
}

// A hold is an acquisition that is in force on a path.
type hold struct {
	holdState
	since int32
	// guards is the transaction that its critical section used, and wrote says that it did so to write.
	guards *transaction
	wrote  bool
}

type holdState struct {
	*acquisition
	escape escape
	// leaked is one more than the depth of the frame that leaked it, or 0.
	leaked int
	kept   *leak
	// handed is the goroutine that will release it.
	handed *goroutine
	// tied is the transaction whose end its release waits for.
	tied *transaction
	// restored says that it belongs to the root's caller, and was dropped for a while.
	restored bool
	// failing says that an error has come up since a claim was won.
	failing bool
	// stuck says that it was taken twice.
	stuck bool
	// uncounted says that it was taken in a round that stands for any number of rounds.
	uncounted bool
}

func (h *hold) absorb(other *hold) {
	h.since, h.wrote = min(h.since, other.since), h.wrote || other.wrote
	if h.guards == nil {
		h.guards = other.guards
	}
}

// inForce reports whether the path itself still answers for the lock.
func (h *hold) inForce() bool { return h.leaked == 0 && h.handed == nil }

func (r *run) acquisitionAt(s *state, at site, lock lockRef) *acquisition {
	key := acquisitionKey{r.along(at), lock.id}
	a := r.acquisitions[key]
	if a == nil {
		a = &acquisition{site: at, lockRef: lock, outlives: at.depth, managed: lock.elsewhere}
		a.keys = []heldKey{{lock.id, r.name(s, lock), lock.shared}}
		r.readWrappers(a)
		r.acquisitions[key] = a
		r.acquired = append(r.acquired, a)
	}
	if a.loop = nil; len(r.loops) > 0 {
		a.loop = r.loops[len(r.loops)-1]
	}
	return a
}

// acquire makes a call that takes a lock. If the row has a callback, body runs it with the lease's context.
func (r *run) acquire(s *state, c call, row *model.Row, body func(*state, *value.Value) []*state) []*state {
	lock := r.lockOf(s, c, row)
	a := r.acquisitionAt(s, c.site, lock)
	handle := r.Make(value.Term{Form: value.Lock, A: lock.id})
	if on := c.operand(row, row.On); row.Key == 0 && on != nil {
		if known := r.only(s, on.Unbox()); known.Form == value.Lock {
			handle = known
		}
	}
	a.session, a.context, a.multi = handle.B, c.context(), row.Has(model.Multi)
	a.try = row.Has(model.Try) || handle.N == 1 || row.Field != "" && r.neverRetries(s, c.operand(row, row.Value), row.Field)
	if a.multi || row.Has(model.Reentrant) {
		a.keys = r.keysOf(s, c, row, lock)
	}
	if lock.distributed || a.keys[0].ID == "" {
		r.depend(lock.id)
	}
	hasAnswer, hasError := slices.Contains(c.results, flow.Bool), slices.Contains(c.results, flow.Error)
	var failures []*state
	earlier := r.tryAgain(s, a)
	r.beforeTaking(s, a)
	if hasAnswer {
		failures = append(failures, r.fail(s, c, earlier, attemptState{acquisition: a, err: r.Nil, cause: causeTaken}))
	}
	if hasError && (lock.distributed || !c.indirect) {
		failed := attemptState{acquisition: a, err: r.Make(value.Term{Form: value.Failure, N: r.here(c.site)}), settled: row.Callback != 0}
		if hasAnswer {
			failed.cause = causeBroken
		}
		failures = append(failures, r.fail(s, c, earlier, failed))
	}
	r.hold(s, a)
	lease := r.Make(value.Term{Form: value.Context, A: c.context(), B: r.List(r.Nil, handle)})
	if row.Callback != 0 {
		out := body(s, lease)
		for _, s := range out {
			r.release(s, c, lock)
			r.passOn(s, c, errorOf(s.result))
		}
		return append(out, failures...)
	}
	r.shape(s, c, func(kind flow.Kind) *value.Value {
		switch kind {
		case flow.Bool:
			return r.True
		case flow.Error:
			return r.Nil
		case flow.Context:
			return lease
		case flow.Function:
			return r.Of(value.Unlock, handle)
		}
		return handle
	})
	return append([]*state{s}, failures...)
}

func (r *run) neverRetries(s *state, options *value.Value, field string) bool {
	if options == nil || options.Form == value.Nil {
		return true
	}
	strategy := r.loadField(s, options, field, flow.Interface)
	if strategy.Form != value.Load {
		return strategy.Form == value.Nil || r.allowsOneTry(strategy)
	}
	// Options from elsewhere count as retrying only if something is seen to give them a strategy that does.
	r.depend(options)
	return !slices.ContainsFunc(r.stored(strategy).Sources, func(source *wiring.Source) bool { return !r.allowsOneTry(r.materialise(s, source, strategy)) })
}

// keysOf lists the keys that a call adds to those which its context owns already.
func (r *run) keysOf(s *state, c call, row *model.Row, lock lockRef) []heldKey {
	var keys []heldKey
	add := func(key *value.Value, shared bool) {
		key = r.text(s, key)
		owned := row.Has(model.Reentrant) && slices.ContainsFunc(s.holds, func(h hold) bool {
			return r.carriesLease(c.context(), h.id) &&
				slices.ContainsFunc(h.keys, func(k heldKey) bool { return k.value == key && (shared || !k.shared) })
		})
		if !owned && !slices.ContainsFunc(keys, func(k heldKey) bool { return k.value == key }) {
			keys = append(keys, heldKey{key, r.name(s, lockRef{id: key, distributed: true}), shared})
		}
	}
	addAll := func(list *value.Value, shared bool) {
		if list.Form == value.Sorted {
			list = list.A
		}
		switch list.Form {
		case value.Nil:
		case value.List:
			for _, key := range r.elements(s, list) {
				add(key, shared)
			}
		case value.Some:
			add(list.A, shared)
		default:
			add(list, shared)
		}
	}
	switch {
	case row.Has(model.KeySet):
		addAll(r.loadField(s, lock.id, model.WriteKeys, flow.Ref), false)
		addAll(r.loadField(s, lock.id, model.ReadKeys, flow.Ref), true)
	case row.Has(model.Multi):
		addAll(lock.id, lock.shared)
	default:
		add(lock.id, lock.shared)
	}
	if len(keys) == 0 {
		return []heldKey{{value: r.Nil}}
	}
	return keys
}

// carriesLease reports whether a context may own the lease on id. One of unknown descent may.
func (r *run) carriesLease(ctx, id *value.Value) bool {
	for ; ctx.Is(value.Context); ctx = ctx.A {
		if ctx.B != nil && ctx.B.B.Unbox().Is(value.Lock) && ctx.B.B.Unbox().A == id {
			return true
		}
	}
	return ctx != nil && ctx.Form != value.Param
}

// addsNothing reports whether the acquisition only re-enters keys that are held.
func (a *acquisition) addsNothing() bool { return a.keys[0].value.Form == value.Nil }

func (r *run) take(s *state, a *acquisition) {
	r.beforeTaking(s, a)
	r.hold(s, a)
}

func (r *run) beforeTaking(s *state, a *acquisition) {
	// Taking again a lock that a goroutine was left to release waits for that goroutine.
	s.holds = slices.DeleteFunc(s.holds, func(h hold) bool { return h.id == a.id && h.handed != nil })
	// A lock that is only assumed to be the caller's is judged where a caller really holds it.
	if a.addsNothing() || slices.ContainsFunc(s.borrowed, func(lock lockRef) bool { return lock.id == a.id }) || r.resumes(s, a) {
		return
	}
	r.noteNestings(s, a)
	r.noteTake(s, a)
	if a.distributed {
		for g := a.within.goroutine; g != nil; g = g.outer {
			g.ownLocks = addNew(g.ownLocks, a)
		}
		r.notePile(s, a)
		r.noteLockInTx(s, a)
	}
}

func (r *run) hold(s *state, a *acquisition) {
	h := hold{holdState: holdState{acquisition: a}, since: r.tick()}
	h.uncounted = a.distributed && slices.ContainsFunc(r.loops, func(l *loop) bool { return l.final }) &&
		slices.ContainsFunc(s.holds, func(other hold) bool { return other.in == a.in })
	if i := slices.IndexFunc(s.borrowed, func(lock lockRef) bool { return lock.id == a.id }); i >= 0 {
		s.borrowed, h.restored = slices.Delete(s.borrowed, i, i+1), true
	}
	// A path that waits for itself gets no further, so what it seems to keep is no leak.
	if i := r.holding(s, a.lockRef); i >= 0 && !a.distributed && !a.shared && !a.try && s.holds[i].in != a.in && s.holds[i].inForce() {
		s.holds[i].stuck, h.stuck = true, true
	}
	s.attempts = slices.DeleteFunc(s.attempts, func(failed attempt) bool { return failed.id == a.id })
	s.holds = append(s.holds, h)
	s.noteTaking(taking{a, h.since})
	for _, key := range a.keys {
		if key.ID != "" && !key.shared && !r.root.fn.Has(flow.Test) {
			r.written[key.ID] = true
		}
	}
}

func (r *run) releaseBy(s *state, c call, row *model.Row) {
	lock := r.lockOf(s, c, row)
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
		return len(r.loops) > 0 && a.keys[0].ID == id && a.id != lock.id || a.isKeyed() && (lock.distributed || mapKeyOf(lock.id) != nil)
	})
	if (!taken || !lock.distributed) && !again && !slices.Contains(s.borrowed, lock) {
		s.borrowed = append(s.borrowed, lock)
	}
	return nil
}

func (r *run) tookOnPath(s *state, lock lockRef) bool {
	return slices.ContainsFunc(s.took, func(t taking) bool { return t.id == lock.id })
}

// holding returns the index of the newest hold on exactly this lock, or -1.
func (r *run) holding(s *state, lock lockRef) int {
	return lastIndex(s.holds, func(h *hold) bool { return h.id == lock.id })
}

func lastIndex(holds []hold, matches func(*hold) bool) int {
	for i := len(holds) - 1; i >= 0; i-- {
		if matches(&holds[i]) {
			return i
		}
	}
	return -1
}

// likeliest returns the hold that a release most likely means when it names none exactly, or -1.
// To take it for no release at all would make leaks of aliases.
func (r *run) likeliest(s *state, c call, holds []hold, lock lockRef) int {
	id := r.name(s, lock).ID
	sameKind := func(h *hold) bool { return h.distributed == lock.distributed && !h.once }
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
	return (a.keys[0].ID == "" || a.loop != nil && soundsLikeAcquire(a.loop.frame.fn)) && a.fn != c.fn && a.fn.Has(flow.Method) && c.fn.Has(flow.Method) && flow.Owner(a.fn.Name) == flow.Owner(c.fn.Name) &&
		soundsLikeAcquire(a.fn) && soundsLikeRelease(c.fn)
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
	for i := len(s.holds) - 1; i >= 0; i-- {
		if s.holds[i].session == session {
			r.excuse(s, &s.holds[i])
			r.free(s, i, c.site)
		}
	}
}

func (r *run) noteCancellable(c call, a *acquisition) {
	ctx := c.context()
	for ctx.Is(value.Context) && ctx.Name != detached && (ctx.Name != cancellable || ctx != a.context) {
		ctx = ctx.A
	}
	if !ctx.Is(value.Param) && (ctx == nil || ctx.Name != cancellable) || !r.owns(c.fn) || !r.first(seenKey{what: "cancellable", a: a, at: r.along(c.site)}) {
		return
	}
	r.atEnd(func() {
		r.log.Releases = append(r.log.Releases, observe.Release{
			Place: observe.Place{At: c.fn.Pos(c.in)}, Lock: r.describe(a, a.keys[0]), Weakness: observe.Cancellable,
		})
	}, a)
}
