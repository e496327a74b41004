package interp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/value"
)

// A Take is a class of local locks that a function takes and releases. It is
// all that a caller needs of a balanced callee, unless it holds a lock of that class.
type Take struct {
	ID                      string
	Shared, Try, Once, Lazy bool
	// Under says that it is taken under another lock of the function's.
	Under bool
	// AllOf names a type if the lock is taken in each object that one of that type keeps.
	AllOf string
	// Without is the class of a lock of the caller's that it lets go of first, if any.
	Without string
	// Guesses is as in [surroundings].
	Guesses int
	// Param is one more than the index of the parameter that the lock lies in, or 0.
	// Suffix then gives the fields from there, since the argument may be a field itself.
	Param  int
	Suffix string
	// Beside is the same for a parameter that points to the object that the lock lies in.
	Beside int
	Object string
	At     source.Pos
	Via    source.Calls
}

// mostTakes bounds a summary. The nearest are kept.
const mostTakes = 64

type takeKey struct {
	id               string
	param            int
	shared, try, all bool
}

func (r *run) addTake(t Take) {
	key := takeKey{t.ID, t.Param, t.Shared, t.Try, t.AllOf != ""}
	known, seen := r.takes[key]
	if seen && known.Object != t.Object {
		known.Object, t.Object = "", ""
		r.takes[key] = known
	}
	if !seen || known.Under && !t.Under || known.Under == t.Under && len(t.Via) < len(known.Via) {
		r.takes[key] = t
	}
}

// inParam returns where in a parameter of the root an address lies, as in [Take].
func inParam(addr *value.Value) (param int, suffix string) {
	for ; addr.Form == value.Field; addr = addr.A {
		if !addr.In.Has(flow.Inner) {
			suffix = "." + flow.Last(addr.Name) + suffix
		}
	}
	if addr.Form != value.Param {
		return 0, ""
	}
	return int(addr.N) + 1, suffix
}

// beside returns, as in [Take], the parameter of the root with a field that points to the object in which an address lies.
func beside(addr *value.Value) (param int) {
	if owner := addr.Variable(); owner.Form == value.Load && owner.A.Form == value.Field {
		param, _ = inParam(owner.A)
	}
	return param
}

// isUnder reports whether a path holds a lock through which the order graph leads on to whatever it takes next.
func isUnder(s *state) bool {
	return slices.ContainsFunc(s.holds, func(h hold) bool {
		return h.inForce() && !h.try && !h.shared && !h.restored && !h.once && h.keys[0].ID != "" && h.id.Root().Form != value.Alloc
	})
}

// dropped returns the class of the latest lock that a path has released for its root's caller, or is empty.
func (r *run) dropped(s *state) string {
	if len(s.borrowed) == 0 {
		return ""
	}
	return r.name(s, s.borrowed[len(s.borrowed)-1]).ID
}

// nearTake is how many calls away a lock gets an edge of its own although the graph leads there already.
const nearTake = 2

// noteTake adds an acquisition to the root's summary.
func (r *run) noteTake(s *state, a *acquisition) {
	if a.within.goroutine != nil || a.summarised || !a.distributed && r.isPrivate(s, a.id) || r.isRemote(s, a, 0) {
		return
	}
	a.summarised = true
	t := Take{ID: a.keys[0].ID, Shared: a.shared, Try: a.try, Once: a.once, Lazy: a.isLazy(), Under: isUnder(s), Object: r.madeAt(a.id), At: a.pos()}
	t.Param, t.Suffix = inParam(a.id)
	t.Beside, t.AllOf = beside(a.id), r.keeperOfAll(s, a.id.Variable())
	t.Guesses, t.Without = a.within.guesses, r.dropped(s)
	if a.distributed || t.ID == "" && a.id.Params != 0 && t.Param == 0 {
		r.outcome.Did |= flow.Locks
	} else if t.ID != "" || t.Param != 0 {
		t.Via = trailTo(a.site).place(0).Via
		r.addTake(t)
	}
}

// rebase returns a callee's take in the terms of its caller, and the object that the lock lies in, if that is known.
func rebase(t Take, args []*value.Value) (Take, *value.Value) {
	if t.Param == 0 || t.Param > len(args) {
		if t.Param = 0; t.Beside > 0 && t.Beside <= len(args) {
			t.Beside, _ = inParam(args[t.Beside-1])
		}
		return t, nil
	}
	owner := args[t.Param-1].Unbox()
	if class := classOf(owner); class != "" && (t.Suffix == "" || owner.Is(value.Field, value.Global)) {
		t.ID = class + t.Suffix
	}
	param, suffix := inParam(owner)
	t.Param, t.Suffix, t.Beside = param, suffix+t.Suffix, beside(owner)
	return t, owner
}

// mayRetake reports whether a callee takes a lock that may be one of those held.
func (r *run) mayRetake(s *state, c call, summary *Summary) bool {
	return len(s.holds) > 0 && slices.ContainsFunc(summary.Takes, func(t Take) bool {
		t, _ = rebase(t, c.args)
		return slices.ContainsFunc(s.holds, func(h hold) bool {
			id := h.keys[0].ID
			aliased := len(r.aliases) > 0 && flow.Last(id) == flow.Last(t.ID)
			return !h.distributed && (aliased || id == t.ID || id == "" || t.ID == "" || strings.HasPrefix(id, t.ID+"[") || strings.HasPrefix(t.ID, id+"["))
		})
	})
}

// applyTakes stands in for following a balanced callee.
func (r *run) applyTakes(s *state, c call, fn *flow.Func, summary *Summary) {
	if len(summary.Takes) == 0 {
		return
	}
	fresh := c.within.goroutine == nil && r.first(seenKey{what: fn.Name, at: r.along(c.site)})
	for _, t := range summary.Takes {
		t, owner := rebase(t, c.args)
		t.Guesses += c.within.guesses - c.frame.within.guesses
		if owner != nil && r.isPrivate(s, owner) || t.Guesses > mostGuesses {
			continue
		}
		if owner != nil && slices.Contains(c.args, owner) { // and not behind an interface, where it may be of any type
			t.AllOf = r.keeperOfAll(s, owner)
		} else if t.AllOf != "" && r.excludesOne(s) {
			t.AllOf = ""
		}
		if owner != nil && (fresh || len(s.holds) > 0) {
			t.Object = r.madeAt(owner)
		}
		if owner == nil && t.Beside > 0 && t.Beside <= len(r.root.args) && r.root.fn.Effects&flow.Waits != 0 {
			owner = r.Of(value.Load, r.field(r.root.args[t.Beside-1], &takenField))
		}
		answers := owner != nil && r.root.fn.Effects&flow.Waits != 0
		nests := t.ID != "" && (len(s.holds) > 0 && (!t.Under || len(t.Via) < nearTake || t.AllOf != "") || answers)
		if !fresh && !nests {
			continue
		}
		t.Via = shorten(slices.Concat(source.Calls{flow.Last(fn.Name)}, t.Via))
		if nests {
			a := r.standIn(c.site, t, owner)
			r.noteNestings(s, a)
			s.noteTaking(taking{a, r.tick()})
		}
		if fresh && (t.ID != "" || t.Param != 0) {
			if c.depth > 0 {
				t.Via = shorten(append(trailTo(c.site).place(0).Via, t.Via...))
			}
			t.Under, t.Guesses, t.Without = t.Under || isUnder(s), t.Guesses+c.frame.within.guesses, cmp.Or(t.Without, r.dropped(s))
			r.addTake(t)
		}
	}
}

var takenField = flow.Instr{Op: flow.OpField}

// standIn returns an acquisition, at a call, for a lock that the callee takes.
func (r *run) standIn(at site, t Take, owner *value.Value) *acquisition {
	if owner == nil {
		owner = r.True
	}
	id := r.Make(value.Term{Form: value.Field, Name: t.ID, N: 1 + r.Bool(t.Shared).N + 2*r.Bool(t.Try).N + 4*r.Bool(t.AllOf != "").N, A: owner})
	id.In = &takenField
	key := acquisitionKey{r.along(at), id}
	a := r.acquisitions[key]
	if a == nil {
		a = &acquisition{site: at, lockRef: lockRef{id: id, shared: t.Shared, once: t.Once}, try: t.Try, outlives: at.depth, inside: &t}
		a.keys = []heldKey{{id, order.Lock{ID: t.ID, Name: flow.Short(t.ID)}, t.Shared}}
		r.acquisitions[key] = a
	}
	return a
}

// summariseTakes returns the root's takes, and a number that changes when their classes do.
func (r *run) summariseTakes() (takes []Take, fingerprint uint32) {
	for _, t := range r.takes {
		takes = append(takes, t)
	}
	rank := func(b bool) int64 { return r.Bool(b).N }
	slices.SortFunc(takes, func(a, b Take) int {
		return cmp.Or(len(a.Via)-len(b.Via), cmp.Compare(a.ID, b.ID), a.Param-b.Param, cmp.Compare(a.AllOf, b.AllOf),
			cmp.Compare(rank(a.Shared), rank(b.Shared)), cmp.Compare(rank(a.Try), rank(b.Try)))
	})
	takes = takes[:min(len(takes), mostTakes)]
	for _, t := range takes {
		fingerprint += flow.Hash(t.ID) + uint32(rank(t.Shared))
	}
	return takes, fingerprint
}
