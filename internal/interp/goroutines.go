package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

// A goroutine gathers what the goroutines that one go statement starts may do.
type goroutine struct {
	site
	outer *goroutine
	// watched says that its starter holds a distributed lock or a transaction.
	watched   bool
	inherited []hold
	// under lists the distributed locks that it was started under.
	under []*acquisition

	// signals are what it answers, and awaits what it waits for.
	signals, awaits []*value.Value
	// early are the signals that it gives before its last write.
	early []*value.Value
	// many says that any number of them run, and results are the channels on which each sends.
	many    bool
	results []*value.Value
	frees   []*acquisition
	// delivers are the mutexes that it takes for whoever waits for it.
	delivers []*value.Value
	// keepsAt is a return by which it ends without that release.
	keepsAt site
	// mayNotRelease says that some path leaves the release to the starter.
	mayNotRelease bool
	ownLocks      []*acquisition
	writes        bool
	// touched holds what its work is done on or with.
	touched map[*value.Value]*touch
	stores  []*value.Value
}

type touch struct{ ends bool }

// touch notes that the goroutine works with v and what v is made of.
func (g *goroutine) touch(r *run, s *state, v *value.Value) *touch {
	r.Walk(v, func(part *value.Value, also func(*value.Value)) bool {
		if g.touched[part] == nil {
			g.touched[part] = &touch{}
		}
		if part.Form == value.Alloc {
			also(s.env.Get(part))
			for _, cell := range part.Cells {
				also(s.env.Get(cell))
			}
		}
		// What a call returned is data, and no longer the transaction that it was read from.
		return part.Form != value.Result || part.N == 0
	})
	return g.touched[v]
}

// start follows a goroutine to its end, apart from its starter. Joiner, if not nil, can wait for it.
func (r *run) start(s *state, at site, joiner, payload *value.Value, body func(*state, site) []*state) {
	r.outcome.Did |= flow.Starts
	r.publish(s, payload, nil, escapeNone)
	if !r.owns(at.fn) { // a library's own background work
		r.publish(s, payload, nil, escapeStored)
		return
	}
	g := r.goroutines[r.along(at)]
	if g == nil {
		g = &goroutine{site: at, outer: at.within.goroutine, touched: map[*value.Value]*touch{}}
		r.goroutines[r.along(at)] = g
	}
	g.inherited = slices.Clone(s.holds)
	g.watched = len(s.txs) > 0 || slices.ContainsFunc(s.holds, func(h hold) bool { return h.distributed }) ||
		g.outer != nil && g.outer.watched

	g.many = g.many || slices.Contains(s.running, g) && slices.ContainsFunc(r.loops, func(l *loop) bool { return !l.counted && l.final })
	out := r.aside(s, at, g, func(s *state, at site) []*state {
		out := body(s, at)
		for _, end := range out {
			if joiner != nil {
				r.answer(end, at, meeting{joiner, waitGroup})
			}
		}
		return out
	})
	r.assumeReleases(s, at, g, payload)
	if joiner != nil {
		g.signals = addNew(g.signals, joiner)
	}
	for _, end := range out { // waiting for it does not wait for those that it leaves running
		for _, inner := range end.running {
			if inner.writes && !slices.ContainsFunc(g.signals, func(signal *value.Value) bool { return inner.answers(signal) }) {
				g.early = append(g.early, g.signals...)
			}
		}
	}
	for _, earlier := range s.running { // it may pass on that another has finished
		if slices.ContainsFunc(g.awaits, earlier.answers) {
			earlier.signals = append(earlier.signals, g.signals...)
		}
	}
	r.handOver(s, g, out)
}

// assumeReleases covers a goroutine that was not followed as far as its release: it is given a
// function that unlocks a mutex which its starter has just taken, and has not deferred anything since.
func (r *run) assumeReleases(s *state, at site, g *goroutine, payload *value.Value) {
	if len(s.holds) == 0 || slices.ContainsFunc(s.defers, func(d deferred) bool { return d.depth == at.depth }) {
		return
	}
	h := s.holds[len(s.holds)-1]
	if h.distributed || h.frame != at.frame || slices.Contains(g.frees, h.acquisition) {
		return
	}
	reached := r.reached(s, payload)
	if containsValue(reached, value.Closure) && r.canRelease(reached, h.acquisition) {
		g.frees, g.mayNotRelease = append(g.frees, h.acquisition), true
	}
}

// aside runs body as the goroutine g, which holds nothing of what the path does.
func (r *run) aside(s *state, at site, g *goroutine, body func(*state, site) []*state) []*state {
	inside, loops := *at.frame, r.loops
	inside.within, inside.loop, r.loops = surroundings{goroutine: g}, nil, nil
	out := body(&state{env: s.env, result: r.Nil}, site{&inside, at.in})
	r.loops = loops
	for _, end := range out {
		for _, t := range end.took {
			t.survives = true
		}
		for _, lock := range end.borrowed {
			if id := r.name(end, lock).ID; id != "" {
				r.outcome.Frees = append(r.outcome.Frees, id)
			}
		}
	}
	return out
}

func addNew[T comparable](list []T, element T) []T {
	if slices.Contains(list, element) {
		return list
	}
	return append(list, element)
}

// handOver updates the starter's path with what a goroutine does to its locks and transactions.
func (r *run) handOver(s *state, g *goroutine, ends []*state) {
	s.attempts = slices.DeleteFunc(s.attempts, func(a attempt) bool { return slices.Contains(g.delivers, a.id) })
	concerns := false
	for i := range s.holds {
		h := &s.holds[i]
		switch {
		case slices.Contains(g.frees, h.acquisition):
			h.handed, h.releasedOnSuccess = g, true
			if i := slices.IndexFunc(ends, func(end *state) bool { return !slices.Contains(end.borrowed, h.lockRef) }); i >= 0 && !g.mayNotRelease {
				g.keepsAt = ends[i].returnedAt
			}
			g.mayNotRelease = g.mayNotRelease || len(ends) == 0 || g.keepsAt.frame != nil
		case h.distributed:
			if g.touched[r.Find(value.Term{Form: value.Lock, A: h.id})] != nil {
				h.escape = max(h.escape, escapeLent)
			}
			g.under, concerns = addNew(g.under, h.acquisition), true
		}
	}
	for i := range s.txs {
		if use := g.touched[s.txs[i].handle]; use != nil && use.ends {
			s.txs[i].escape = escapeStored
		} else if use != nil {
			s.txs[i].escape, concerns = max(s.txs[i].escape, escapeLent), true
		}
	}
	concerns = concerns || g.outer != nil && g.outer.watched
	if concerns && len(g.touched)+len(g.ownLocks) > 0 {
		s.running = addNew(s.running, g)
	}
}

// releaseInherited notes that a goroutine releases a lock of its starter's, and returns that lock.
func (r *run) releaseInherited(s *state, c call, g *goroutine, lock lockRef) lockRef {
	i := lastIndex(g.inherited, func(h *hold) bool { return h.id == lock.id })
	if i < 0 {
		i = r.likeliest(s, c, g.inherited, lock)
	}
	if i < 0 {
		if g.outer != nil {
			return r.releaseInherited(s, c, g.outer, lock)
		}
		return lock
	}
	h := g.inherited[i]
	g.frees, g.mayNotRelease = addNew(g.frees, h.acquisition), g.mayNotRelease || c.within.once
	r.excuse(s, &h)
	return h.lockRef
}

func (r *run) releaseInheritedByName(f *frame, g *goroutine) {
	for _, h := range g.inherited {
		if !r.releasesByName(f, h.acquisition) {
			continue
		}
		for _, e := range f.exits {
			if r.holding(e.state, h.lockRef) < 0 && !r.tookOnPath(e.state, h.lockRef) {
				e.borrowed = addNew(e.borrowed, r.releaseInherited(e.state, call{site: f.caller, within: f.within}, g, h.lockRef))
			}
		}
	}
}

func (g *goroutine) answers(on *value.Value) bool {
	return slices.Contains(g.signals, on) || on.Is(value.Chan, value.Alloc) && g.touched[on] != nil
}

// join takes from a path the goroutines that waiting for on waits for.
func (r *run) join(s *state, on *value.Value) {
	anyone := on.Is(value.Unknown, value.Part) && !slices.ContainsFunc(s.running, func(g *goroutine) bool { return g.answers(on) })
	s.running = slices.DeleteFunc(s.running, func(g *goroutine) bool {
		if !anyone && !g.answers(on) || slices.Contains(g.early, on) {
			return false
		}
		for _, l := range r.loops {
			l.joined = addNew(l.joined, g)
		}
		for _, a := range g.ownLocks { // waiting for it is waiting for them
			r.noteNestings(s, a)
		}
		// One result of many says nothing of the rest, until a loop has taken them all.
		return !g.many || !slices.Contains(g.results, on)
	})
}

// pipe names a channel that stands for both ends of a pipe.
const pipe = "pipe"

// joinThrough takes it that code which is not followed waits for the channels, pipes and groups that it is given.
func (r *run) joinThrough(s *state, args []*value.Value) {
	reached := r.reached(s, r.List(args...))
	s.running = slices.DeleteFunc(s.running, func(g *goroutine) bool {
		return slices.ContainsFunc(reached, func(v *value.Value) bool {
			return v.Is(value.Chan, value.Alloc) && slices.Contains(g.signals, v) || v.Form == value.Chan && v.Name == pipe && g.touched[v] != nil
		})
	})
}

// noteOutliving is told that a hold ends, and looks for goroutines that still rely on it.
func (r *run) noteOutliving(s *state, h *hold, at site) {
	s.running = slices.DeleteFunc(s.running, func(g *goroutine) bool {
		if !slices.Contains(g.under, h.acquisition) {
			return false
		}
		if !h.addsNothing() {
			r.noteEscape(h.acquisition, g, at, observe.Outlives)
		}
		return len(s.txs) == 0 && !slices.ContainsFunc(s.holds, func(other hold) bool { return slices.Contains(g.under, other.acquisition) })
	})
}

func (r *run) noteEscape(a *acquisition, g *goroutine, at site, how observe.Escaping) {
	if !r.first(seenKey{what: "escape", a: a, at: r.along(g.site), more: int64(how)}) {
		return
	}
	r.atEnd(func() {
		if how == observe.Outlives && !r.doesGuardedWork(g, a) || how != observe.Outlives && g.mayNotRelease ||
			r.root.fn.Has(flow.Test) && a.distributed {
			return
		}
		r.log.Escapes = append(r.log.Escapes, observe.Escape{
			Place: r.placeOf(a.site, g.site), Lock: r.describe(a, a.keys[0]), StartedAt: g.pos(), ReleasedAt: r.usersCall(g.site, at), How: how,
		})
	}, a)
}
