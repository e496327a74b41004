package interp

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/value"
)

// A trail is the calls that lead from the root to a site, which comes last. Its index is the depth.
type trail []site

func trailTo(at site) trail {
	t := make(trail, at.depth+1)
	for ; at.frame != nil; at = at.caller {
		t[at.depth] = at
	}
	return t
}

// commonDepth returns the depth of the innermost frame that two sites share.
func commonDepth(a, b site) int {
	for a.depth != b.depth || a.path != b.path {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.caller
	}
	return a.depth
}

func (at site) pos() source.Pos { return at.fn.Pos(at.in) }

// blame returns the depth of the line to change when event goes wrong because of an earlier cause:
// where their trails part or, if that is inside a wrapper, in the callback that the user gave it.
func (r *run) blame(cause site, event trail) int {
	depth := commonDepth(cause, event[len(event)-1])
	for deeper := depth + 1; deeper < len(event); deeper++ {
		fn := event[deeper].fn
		written := slices.ContainsFunc(event[:depth+1], func(at site) bool { return encloses(at.fn, fn) })
		given := deeper == depth+1 && slices.ContainsFunc(event[depth].args, func(arg *value.Value) bool {
			return arg.Form == value.Closure && arg.Name == fn.Name
		})
		isWrapper := slices.ContainsFunc(trailTo(cause), func(at site) bool { return at.fn == fn })
		if (written || given) && !isWrapper {
			depth = deeper
		}
	}
	return r.owned(event, depth)
}

// blameTaking is blame for the taking of a lock, which never lies inside that lock's wrapper.
func (r *run) blameTaking(cause site, taken *acquisition) int {
	return min(r.blame(cause, trailTo(taken.site)), max(commonDepth(cause, taken.site), r.takenAt(taken).depth))
}

// repeatedAt returns the depth of the loop body that one call has come round in to take a second lock, or else that of the taking.
func (r *run) repeatedAt(h *hold, taken *acquisition) int {
	i := slices.IndexFunc(r.loops, func(l *loop) bool { return l.began < h.since && h.since < l.roundBegan })
	if i < 0 || r.along(h.site) != r.along(taken.site) {
		return taken.depth
	}
	body := taken.frame
	for body.depth > r.loops[i].frame.depth && !body.fn.Has(flow.LoopBody) {
		body = body.caller.frame
	}
	return body.depth
}

// owned returns the depth of the nearest line that the user can change.
func (r *run) owned(t trail, depth int) int {
	for depth > 0 && !r.owns(t[depth].fn) {
		depth--
	}
	return depth
}

// longestVia is how many calls a message names.
const longestVia = 6

func (t trail) place(depth int) observe.Place {
	place := observe.Place{At: t[depth].pos()}
	for _, at := range t[depth+1:] {
		if !at.fn.Has(flow.Closure) {
			place.Via = append(place.Via, flow.Last(at.fn.Name))
		}
	}
	place.Via = shorten(place.Via)
	return place
}

func shorten(via source.Calls) source.Calls {
	if len(via) <= longestVia {
		return via
	}
	return slices.Replace(via, longestVia-2, len(via)-1, "...")
}

func (r *run) placeOf(cause, event site) observe.Place {
	t := trailTo(event)
	return t.place(r.blame(cause, t))
}

// usersCall returns the site at or above at that lies in the function of within, or in one of its callbacks.
func (r *run) usersCall(within, at site) source.Pos { return r.placeOf(within, at).At }

// takenAt returns the user's call that takes a lock, outside the wrappers that return it held or are told which it is.
func (r *run) takenAt(a *acquisition) site {
	t := trailTo(a.site)
	depth := a.outlives
	for depth > 0 && r.isGiven(t[depth].frame, a) {
		depth--
	}
	return t[r.owned(t, depth)]
}

// isGiven reports whether a frame's arguments say which lock it takes.
func (r *run) isGiven(f *frame, a *acquisition) bool {
	return slices.ContainsFunc(f.declared(), func(arg *value.Value) bool {
		arg = arg.Unbox()
		isLock := func(element *value.Value) bool { return element.Unbox() == a.id }
		if arg == a.id || slices.ContainsFunc(arg.Elements(), isLock) || arg.Form == value.Lock && arg.A == a.id {
			return true
		}
		return a.isKeyed() && slices.ContainsFunc(arg.Pieces(), func(piece *value.Value) bool {
			return piece.Form == value.Text && piece.Template() != "" && strings.Contains(a.keys[0].ID, piece.Name)
		})
	})
}
