package interp

import (
	"go/token"
	"slices"
	"sort"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// A state is what is known on one path, or on several that were merged.
type state struct {
	// regs holds the live registers of the current frame, in order.
	regs []register
	env  *value.Env
	// result is what the latest call returned.
	result *value.Value
	// returnedAt is the return that ended the latest call.
	returnedAt site
	// lastBranch is the latest condition tested that is no way out of a loop.
	lastBranch *flow.Instr
	// signalled lists what the goroutine has closed, or called Done on.
	signalled []*value.Value
	// matchedAt is the time at which an unknown error was last assumed to be a particular one.
	matchedAt int32
	// sentAt is the time of the latest send that waited for a receiver.
	sentAt int32
	// took lists the locks taken so far on any of the merged paths.
	took []taking
	resources
}

// Resources tell paths apart: those that differ in them are never merged.
type resources struct {
	holds    []hold
	attempts []attempt
	// borrowed are the locks that the path released without having taken them.
	borrowed []lockRef
	txs      []txState
	running  []*goroutine
	defers   []deferred
}

type register struct {
	reg   flow.Reg
	value *value.Value
}

type taking struct {
	*acquisition
	time int32
}

// A deferred is a call that runs when the frame at depth returns.
type deferred struct {
	depth int
	at    site
	args  *value.Value
}

func (s *state) fork() *state {
	copied := *s
	copied.regs = append(make([]register, 0, len(s.regs)+8), s.regs...)
	copied.took = slices.Clip(s.took)
	copied.resources = s.clone()
	return &copied
}

func (a resources) clone() resources {
	return resources{
		slices.Clone(a.holds), slices.Clone(a.attempts), slices.Clone(a.borrowed),
		slices.Clone(a.txs), slices.Clone(a.running), slices.Clone(a.defers),
	}
}

func (a *resources) equal(b *resources) bool {
	return slices.EqualFunc(a.holds, b.holds, func(x, y hold) bool { return x.holdState == y.holdState }) &&
		slices.EqualFunc(a.attempts, b.attempts, func(x, y attempt) bool { return x.attemptState == y.attemptState }) &&
		slices.EqualFunc(a.txs, b.txs, func(x, y txState) bool { return x.txStatus == y.txStatus }) &&
		slices.EqualFunc(a.defers, b.defers, func(x, y deferred) bool { return x.at.in == y.at.in && x.depth == y.depth }) &&
		slices.Equal(a.borrowed, b.borrowed) && slices.Equal(a.running, b.running)
}

func (a *resources) hasResources() bool { return len(a.holds)+len(a.txs) > 0 }

// countOpen returns the number of locks that are held and transactions that are open.
func (a *resources) countOpen() int {
	n := len(a.holds)
	for _, tx := range a.txs {
		if tx.ended == 0 {
			n++
		}
	}
	return n
}

// isBusy reports whether the path has a lock or a transaction, or has failed to get a lock.
func (a *resources) isBusy() bool { return a.hasResources() || len(a.attempts) > 0 }

func (s *state) set(reg flow.Reg, v *value.Value) { s.regs = append(s.regs, register{reg, v}) }

func (s *state) get(reg flow.Reg) *value.Value {
	i := sort.Search(len(s.regs), func(i int) bool { return s.regs[i].reg >= reg })
	if i < len(s.regs) && s.regs[i].reg == reg {
		return s.regs[i].value
	}
	return nil
}

// mostTakings bounds the history that a path keeps.
const mostTakings = 32

func (s *state) noteTaking(t taking) {
	i := slices.IndexFunc(s.took, func(other taking) bool { return other.acquisition == t.acquisition })
	switch {
	case i < 0:
		if len(s.took) >= mostTakings {
			s.took[0].survives = true
		}
		s.took = append(s.took[max(len(s.took)+1-mostTakings, 0):], t)
	case s.took[i].time < t.time:
		s.took = slices.Clone(s.took)
		s.took[i].time = t.time
	}
}

func (r *run) bind(s *state, key, v *value.Value) { s.env = s.env.Bind(key, v, r.tick()) }

// The names of the notes that an environment keeps.
const (
	noteMade      = "made"      // the path has made the variable
	notePublished = "published" // other goroutines may reach the variable; bound to where it was stored
	noteClobbered = "clobbered" // code that was not followed may have changed the variable
	noteType      = "type"      // the dynamic type chosen for an interface value
	noteConstant  = "constant"  // the constant that a value was found to equal
	noteAtLeast   = "at least"  // what a rising counter had reached when it was forgotten
	noteSorted    = "sorted"
	noteField     = "field"    // the field of a new object in which a channel was put
	noteKeeper    = "keeper"   // the place in which a new object was stored, or the channel on which it was sent
	noteEnlisted  = "enlisted" // the path has made the channel, or added to the WaitGroup
	noteSent      = "sent"     // the path has sent on the channel under a lock
	noteDone      = "done"     // the Once has run
	notePeriod    = "period"   // what a timer was reset to
)

func (r *run) note(s *state, name string, about, v *value.Value) {
	r.bind(s, r.Make(value.Term{Form: value.Note, Name: name, A: about}), v)
}

func (r *run) noted(s *state, name string, about *value.Value) *value.Env {
	return s.env.Binding(r.Find(value.Term{Form: value.Note, Name: name, A: about}))
}

// truth returns what the path knows of a condition, and since when.
func (r *run) truth(s *state, cond *value.Value) (holds, known bool, since int32) {
	switch cond.Form {
	case value.Bool, value.Nil:
		return cond.N == 1, true, r.clock
	case value.Not:
		holds, known, since = r.truth(s, cond.A)
		return !holds, known, since
	}
	if fact := s.env.Binding(cond); fact != nil {
		return fact.Value == r.True, true, fact.Time
	}
	if cond.Form == value.Equal && cond.B.IsConst() && cond.B.Form != value.Nil {
		if fact := r.noted(s, noteConstant, cond.A); fact != nil {
			return fact.Value == cond.B, true, fact.Time
		}
	}
	if cond.Form == value.Equal && cond.B.Form == value.Int && r.exceeds(s, cond.A, cond.B.N) ||
		cond.Form == value.Less && cond.B.Form == value.Int && r.exceeds(s, cond.A, cond.B.N-1) {
		return false, true, r.clock
	}
	if cond.Form == value.Less {
		if cond.A.Form == value.Int && r.exceeds(s, cond.B, cond.A.N) {
			return true, true, r.clock
		}
		if known := r.Less(r.number(s, cond.A), r.number(s, cond.B)); known.Form == value.Bool {
			return known.N == 1, true, r.clock
		}
	}
	return false, false, 0
}

// exceeds reports whether a counter is known to be greater than n.
func (r *run) exceeds(s *state, counter *value.Value, n int64) bool {
	if counter.Form == value.Arith && token.Token(counter.N) == token.ADD && counter.B.Form == value.Int {
		return r.exceeds(s, counter.A, n-counter.B.N)
	}
	least := r.noted(s, noteAtLeast, counter)
	return least != nil && least.Value.N > n
}

// number returns the constant that a path has found a value to equal, or else that value.
func (r *run) number(s *state, v *value.Value) *value.Value {
	if fact := r.noted(s, noteConstant, v); fact != nil && len(r.loops) == 0 {
		return fact.Value
	}
	return v
}

func (r *run) isNil(s *state, v *value.Value) (isNil, known bool) {
	isNil, known, _ = r.truth(s, r.Equal(v, r.Nil))
	return isNil, known
}

func (r *run) knownNotNil(s *state, v *value.Value) bool {
	isNil, known := r.isNil(s, v)
	return known && !isNil
}

func (r *run) assume(s *state, cond *value.Value, holds bool) {
	if cond.Form == value.Not {
		cond, holds = cond.A, !holds
	}
	if cond.IsConst() {
		return
	}
	r.bind(s, cond, r.Bool(holds))
	if err := classified(cond); holds && err != nil {
		r.assume(s, r.Equal(err, r.Nil), false)
	}
	if holds && cond.Form == value.Equal {
		// A walk that finds itself back at its start leaves that lock to whoever took it first.
		s.holds = slices.DeleteFunc(s.holds, func(h hold) bool {
			node := h.id.Variable()
			return !h.distributed && (node == cond.A && liesOn(cond.B, node) || node == cond.B && liesOn(cond.A, node))
		})
	}
	if holds && cond.Form == value.Equal && cond.B.IsConst() && cond.B.Form != value.Nil {
		r.note(s, noteConstant, cond.A, cond.B)
	}
}

// classified returns the error of which a condition asks what kind it is, or nil.
func classified(cond *value.Value) *value.Value {
	switch {
	case cond.Form == value.Equal && cond.B.IsSentinel():
		return cond.A
	case cond.Form == value.Equal && cond.A.IsSentinel() && cond.B.Form != value.Nil:
		return cond.B
	case cond.Form == value.Result && cond.Kind == flow.Error: // errors.Is or errors.As
		return cond.A.Elements()[0]
	case cond.Form == value.Result && cond.A.Kind == flow.Error: // a type assertion
		return cond.A
	case cond.Form == value.Part && cond.A.Form == value.Result && cond.A.A.Is(value.List) && cond.A.A.N == 1 && cond.A.A.B.Kind == flow.Error:
		return cond.A.A.B
	}
	return nil
}
