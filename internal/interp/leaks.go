package interp

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/value"
)

// A leak is an exit that keeps a lock. Whether it does so by design shows only at the end of the package.
type leak struct {
	observe.Leak
	id leakID
	fn *flow.Func
	// inner is the callee's exit that kept the lock before.
	inner *leak
	// certain says that nothing in the function tells its caller that the lock is kept.
	certain bool
	// remote says that the lock is taken so many calls away that the way of its release function may have been lost.
	remote bool
}

type leakID struct{ taken, kept source.Pos }

type keptKey struct {
	*acquisition
	at    int64
	inner *leak
}

// excuse is told that a caller releases a lock which its callees kept, and so meant them to.
// That does not follow if the release may as well belong to a later taking of the same lock.
func (r *run) excuse(s *state, h *hold) {
	retaken := slices.ContainsFunc(s.took, func(t taking) bool {
		return t.time > h.since && t.inside == nil && t.acquisition != h.acquisition && (t.id == h.id || h.sharesName(t.acquisition))
	})
	for kept := h.kept; kept != nil && !retaken && !r.root.fn.Has(flow.Test); kept = kept.inner {
		r.excused[kept.id] = true
	}
}

func (a *acquisition) sharesName(other *acquisition) bool {
	return slices.ContainsFunc(a.names, func(name *value.Value) bool { return slices.Contains(other.names, name) })
}

// farthestRelease is how many calls may pass on a mutex, or the function that unlocks it, before nobody is blamed for dropping it.
const farthestRelease = 3

// farthestClaim is how many frames a claim is followed outwards in search of its release.
const farthestClaim = 5

// settleHolds judges the locks that were taken in a frame and are held at its exits.
func (r *run) settleHolds(f *frame) {
	// A wrapper that locks on some paths only, and does not say on which, counts its users or knows better.
	var uneven []*value.Value
	if len(f.fn.Results) == 0 && soundsLikeAcquire(f.fn) {
		for _, e := range f.exits {
			for _, h := range e.holds {
				if h.releasedIn == 0 && slices.ContainsFunc(f.exits, func(other exit) bool { return r.holding(other.state, h.lockRef) < 0 }) {
					uneven = append(uneven, h.id)
				}
			}
		}
	}
	counted := func(h hold) bool {
		inOwnLoop := h.loop != nil && h.loop.frame.depth >= f.depth
		h.counted = h.counted || !h.isKeyed() && !inOwnLoop && !h.try && f.depth > 0 && slices.Contains(uneven, h.id)
		return h.counted && slices.Contains(uneven, h.id)
	}
	var verdicts []func()
	for i := range f.exits {
		e := &f.exits[i]
		r.noteDroppedHandOvers(f, e)
		e.holds = slices.DeleteFunc(e.holds, func(h hold) bool {
			handedHere := h.handed != nil && f.depth > 0 && commonDepth(h.site, h.handed.site) >= f.depth
			return h.since > f.began && (handedHere || h.stuck || counted(h) || h.leaked > f.depth+2 || h.handMade && h.depth-f.depth >= farthestClaim)
		})
		if f.depth > 0 && soundsLikeAcquire(f.fn) {
			// Of the keys that a wrapper takes in a loop of unknown length, the first stands for all.
			first := slices.IndexFunc(e.holds, func(h hold) bool { return h.since > f.began })
			for j := len(e.holds) - 1; j > first && first >= 0; j-- {
				if e.holds[j].uncounted {
					e.holds = slices.Delete(e.holds, j, j+1)
				}
			}
		}
		var results, args []*value.Value
		for j := range e.holds {
			h := &e.holds[j]
			if h.since < f.began || !h.inForce() || h.restored || h.tied != nil {
				continue
			}
			if results == nil {
				results, args = r.reachable(f, e)
			}
			// The exits are compared as they are now, so none is changed until all are judged.
			kept := r.judgeKeeping(f, e, h, results, args)
			verdicts = append(verdicts, func() {
				switch {
				case kept != nil && (kept.certain || kept.remote), !r.isLocal(f.fn) && slices.ContainsFunc(r.Stored(f.fn), func(s *Summary) bool { return s.Leaks }):
					h.leaked = f.depth + 1
				case f.depth > 0:
					h.outlives = min(h.outlives, f.depth-1)
				}
				if kept != nil {
					h.kept = kept
				}
				h.managed, h.escape = h.managed || h.escape != escapeNone, escapeNone
			})
		}
	}
	for _, apply := range verdicts {
		apply()
	}
}

// noteDroppedHandOvers reports the locks that a frame leaves to a goroutine which may end without releasing them.
func (r *run) noteDroppedHandOvers(f *frame, e *exit) {
	for _, h := range e.holds {
		g := h.handed
		isKeptElsewhere := h.escape != escapeNone || h.managed || len(h.names) > 0 || !h.distributed && h.depth > f.depth+1
		if g == nil || g.keepsAt.frame == nil || isKeptElsewhere || h.since < f.began || commonDepth(h.site, g.site) != f.depth {
			continue
		}
		results, args := r.reachable(f, e)
		isPassedOn := r.canRelease(results, h.acquisition) || h.distributed && r.canRelease(args, h.acquisition) ||
			f.fn.Has(flow.Closure) && r.keepsReleaseFunc(f, args, h.acquisition)
		if !isPassedOn {
			at := g.keepsAt
			if !encloses(f.fn, at.fn) {
				at = trailTo(g.site)[f.depth]
			}
			r.leakAt(h.acquisition, at, nil, observe.Returns, true)
		}
	}
}

// judgeKeeping returns the possible leak of a hold at an exit, or nil if it is plainly kept by design.
func (r *run) judgeKeeping(f *frame, e *exit, h *hold, results, args []*value.Value) *leak {
	a := h.acquisition
	releasedHere := a.releasedIn&(1<<min(f.depth, 63)) != 0
	if releasedHere && !h.failing && !r.fails(e, f.fn) {
		a.keptOnSuccess = true
	}
	abandons := !releasedHere && a.distributed && !a.handMade && r.fails(e, f.fn) && slices.ContainsFunc(f.exits, func(other exit) bool {
		passed, _ := r.reachable(f, &other)
		return r.canRelease(passed, a)
	})
	switch {
	case abandons && h.escape == escapeNone && !r.canRelease(results, a) && !r.canRelease(args, a):
		return r.leakAt(a, site{f, e.in}, h.kept, observe.Fails, true)
	case h.escape == escapeStored, h.escape == escapeLent && !a.releasedAfterLoan,
		r.canRelease(results, a), r.returnsOwner(f, e, results, a), f.fn.Has(flow.Closure) && r.keepsReleaseFunc(f, args, a),
		!releasedHere && (a.handMade || a.distributed && r.canRelease(args, a) || soundsLikeAcquire(f.fn)),
		isMain(f.fn):
		return nil
	}
	how, certain := observe.Returns, releasedHere && !r.toldApart(f, e, a)
	if !releasedHere {
		how = observe.NeverReleased
	}
	if a.distributed && !a.managed && !a.handMade && !r.canRelease(args, a) {
		certain = true // its handle is lost
	}
	if !certain && (a.handMade || soundsLikeAcquire(f.fn)) {
		return nil
	}
	at := site{f, e.in}
	if how == observe.Returns && a.goesRoundAt.frame != nil && a.goesRoundAt.path == f.path {
		at, how = a.goesRoundAt, observe.GoesRound
	}
	return r.leakAt(a, at, h.kept, how, certain)
}

func (r *run) leakAt(a *acquisition, at site, inner *leak, how observe.Keeping, certain bool) *leak {
	key := keptKey{a, r.along(at), inner}
	kept := r.kept[key]
	if kept != nil {
		return kept
	}
	kept = &leak{id: leakID{a.pos(), at.pos()}, fn: at.fn, inner: inner, certain: certain, remote: !a.distributed && a.depth-at.depth > farthestRelease}
	r.kept[key] = kept
	if at.depth > 0 && !encloses(r.root.fn, at.fn) {
		return kept // the callee's own analysis reports it
	}
	r.atEnd(func() {
		kept.Leak = observe.Leak{Place: observe.Place{At: at.pos()}, Lock: r.describe(a, a.keys[0]), How: how}
		if how == observe.NeverReleased {
			kept.At = kept.Lock.TakenAt
		}
		// Tests keep locks on purpose, to see others wait.
		if (how != observe.NeverReleased || !r.partial) && (!r.root.fn.Has(flow.Test) || certain && !a.distributed) {
			r.leaks = append(r.leaks, kept)
		}
	}, a)
	return kept
}

// toldApart reports whether an exit that keeps a lock returns something else than those that released it.
func (r *run) toldApart(f *frame, keeping *exit, a *acquisition) bool {
	if r.fails(keeping, f.fn) {
		return false
	}
	for i, kind := range f.fn.Results {
		signal := func(e *exit) (holds, known bool) {
			if kind == flow.Bool {
				holds, known, _ = r.truth(e.state, e.results[i])
				return holds, known
			}
			return r.isNil(e.state, e.results[i])
		}
		mine, known := signal(keeping)
		if kind != flow.Bool && kind != flow.Error && (!kind.Carries() || kind == flow.Object) || !known && kind == flow.Error || kind == flow.Bool && known && !mine {
			continue
		}
		if !slices.ContainsFunc(f.exits, func(other exit) bool {
			released := r.tookOnPath(other.state, a.lockRef) && !slices.ContainsFunc(other.holds, func(h hold) bool {
				return h.id == a.id || h.isKeyed() && h.since > f.began
			})
			theirs, knownToo := signal(&other)
			return released && (known && knownToo && theirs == mine || !known && !knownToo)
		}) {
			return true
		}
	}
	return false
}

// noteRoundLeaks marks the locks that one path carries into the next round while another releases them.
func (r *run) noteRoundLeaks(l *loop, before, after []*state) {
	for _, s := range after {
		for _, h := range s.holds {
			if h.since < l.roundBegan || h.escape != escapeNone || s.lastBranch == nil || r.holding(before[0], h.lockRef) >= 0 {
				continue
			}
			if slices.ContainsFunc(after, func(other *state) bool {
				return r.holding(other, h.lockRef) < 0 &&
					slices.ContainsFunc(other.took, func(t taking) bool { return t.acquisition == h.acquisition && t.time > l.roundBegan })
			}) {
				h.goesRoundAt = site{l.frame, s.lastBranch}
			}
		}
	}
}

// confirmRoundLeak is told that a lock is taken again by the call that took it in an earlier round.
func (r *run) confirmRoundLeak(a *acquisition) {
	if a.goesRoundAt.frame != nil {
		r.leakAt(a, a.goesRoundAt, nil, observe.GoesRound, true)
	}
}

// logLeaks passes on the leaks that nothing shows to be by design, one for each taking of a lock.
func (p *interpreter) logLeaks() (reported map[leakID]bool) {
	reported = map[leakID]bool{}
	if len(p.leaks) == 0 {
		return reported
	}
	var freed []string
	for _, summary := range p.summaries {
		if summary != nil {
			freed = append(freed, summary.Frees...)
		}
	}
	logged, dropped := map[source.Pos]bool{}, p.countDroppers()
	slices.SortStableFunc(p.leaks, func(a, b *leak) int { return a.chainLength() - b.chainLength() })
	for _, kept := range p.leaks {
		byDesign := p.excused[kept.id] || !kept.certain && p.mayBeFreedElsewhere(kept, freed)
		if kept.How == observe.NeverReleased && kept.remote || byDesign && (kept.How != observe.Returns || len(dropped[kept.id]) < manyDroppers) {
			continue
		}
		reported[kept.id] = true
		if summary := p.summaries[kept.fn]; summary != nil && p.isLocal(kept.fn) {
			summary.Leaks = true
		}
		if !kept.inner.isAmong(reported) && !logged[kept.Lock.TakenAt] {
			logged[kept.Lock.TakenAt] = true
			p.log.Leaks = append(p.log.Leaks, kept.Leak)
		}
	}
	return reported
}

// manyDroppers is how many callers must fail to release a lock for the fault to be that of the callee that kept it.
const manyDroppers = 3

// countDroppers returns, for each exit that keeps a lock, the callers that keep that lock in turn.
func (p *interpreter) countDroppers() map[leakID][]*flow.Func {
	callers := map[leakID][]*flow.Func{}
	for _, kept := range p.leaks {
		if kept.inner != nil && !p.excused[kept.id] {
			callers[kept.inner.id] = addNew(callers[kept.inner.id], kept.fn)
		}
	}
	return callers
}

// isAmong reports whether a leak, or one that it goes back to, is in a set.
func (k *leak) isAmong(set map[leakID]bool) bool {
	return k != nil && (set[k.id] || k.inner.isAmong(set))
}

func (k *leak) chainLength() int {
	if k == nil {
		return 0
	}
	return 1 + k.inner.chainLength()
}

// mayBeFreedElsewhere reports whether some function exists to release the lock that an exit keeps.
func (p *interpreter) mayBeFreedElsewhere(kept *leak, freed []string) bool {
	id := kept.Lock.ID
	matches := func(other string) bool {
		return id == other || id != "" && kept.Lock.Distributed && strings.HasSuffix(id, other) ||
			!kept.Lock.Distributed && flow.Last(id) == flow.Last(other) && strings.Count(flow.Short(id), ".") != strings.Count(flow.Short(other), ".")
	}
	if id == "" && (kept.How == observe.NeverReleased || kept.fn.Has(flow.Entry)) || slices.ContainsFunc(freed, matches) {
		return true
	}
	for _, name := range []string{kept.fn.Name, id} {
		if pkg := p.Program.PackageOf(name); pkg != nil && pkg.Unit() != p.Unit && slices.ContainsFunc(pkg.Unit().Funcs, func(fn *flow.Func) bool {
			return slices.ContainsFunc(p.Stored(fn), func(stored *Summary) bool { return slices.ContainsFunc(stored.Frees, matches) })
		}) {
			return true
		}
	}
	return false
}
