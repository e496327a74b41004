package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/observe"
)

func (r *run) notePile(s *state, taken *acquisition) {
	keys, counted := len(taken.keys), []*acquisition{}
	for _, h := range s.holds {
		if h.distributed && h.inForce() && !h.uncounted && !h.addsNothing() && h.id != taken.id {
			counted = append(counted, h.acquisition)
			keys += len(h.keys)
		}
	}
	again := slices.ContainsFunc(counted, func(a *acquisition) bool { return a.in == taken.in }) &&
		slices.ContainsFunc(r.loops, func(l *loop) bool { return l.final })
	if keys <= r.MaxKeys || again || r.root.fn.Has(flow.Test) || !r.first(seenKey{what: "pile", a: taken, at: int64(keys)}) {
		return
	}
	r.atEnd(func() {
		pile, cause := observe.Pile{Keys: len(taken.keys), OneCall: len(taken.keys) > r.MaxKeys}, taken
		for _, a := range slices.Backward(counted) {
			if a.isLock() {
				pile.Keys, cause = pile.Keys+len(a.keys), a
			}
		}
		// The call that first passes the limit is the one to blame.
		if pile.Keys <= r.MaxKeys || pile.Keys-len(taken.keys) > r.MaxKeys && cause.in != taken.in {
			return
		}
		t := trailTo(taken.site)
		depth := r.blameTaking(cause.site, taken)
		if pile.OneCall || r.along(cause.site) == r.along(taken.site) {
			depth = r.takenAt(taken).depth
		}
		pile.Place = t.place(depth)
		r.log.Piles = append(r.log.Piles, pile)
	}, taken)
}
