package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/value"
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
	// counted says that its wrapper takes it on some paths only, so that it is not followed beyond that.
	counted bool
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

// addsNothing reports whether the acquisition only re-enters keys that are held.
func (a *acquisition) addsNothing() bool { return a.keys[0].value.Form == value.Nil }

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
	for on := a.id; !a.distributed && on.IsPath(); on = on.A { // no pointer on the way to it is nil
		if on.Form == value.Field && on.A.Is(value.Param, value.Load, value.Part, value.Unknown) && !r.knownNotNil(s, on.A) {
			r.assume(s, r.Equal(on.A, r.Nil), false)
		}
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
