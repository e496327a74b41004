package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// reach calls visit for v and for whatever can be got at through it.
func (r *run) reach(s *state, v *value.Value, visit func(*value.Value)) {
	r.Walk(v, func(v *value.Value, also func(*value.Value)) bool {
		visit(v)
		switch v.Form {
		case value.Alloc, value.List:
			if v.Form == value.Alloc {
				also(s.env.Get(v))
			}
			for _, cell := range v.Cells {
				also(s.env.Get(cell))
			}
			r.steps += s.env.Cost(len(v.Cells)) / 4
			return true
		case value.Field, value.Index:
			also(v.A)
		case value.Part, value.Result, value.Unknown:
			// What an unknown function made from a handle may hold it.
			if v.Kind.Carries() || v.Kind == flow.Context {
				also(v.A)
				if v.Form == value.Part {
					also(v.A.A)
				}
			}
		case value.Box:
			return v.Kind != flow.Error
		case value.Closure, value.Cell, value.Once, value.Unlock, value.Some, value.Sorted, value.Derived,
			value.Context, value.Cancel, value.ReadView, value.Cond:
			return true
		}
		return false
	})
}

// reached lists what reach visits.
func (r *run) reached(s *state, v *value.Value) (all []*value.Value) {
	r.reach(s, v, func(part *value.Value) { all = append(all, part) })
	return all
}

// An escape is a way in which a value leaves the code that is followed.
type escape uint8

const (
	escapeNone escape = iota
	// escapeLent is passing it to unknown code, which may or may not keep it.
	escapeLent
	escapeStored
)

// publish notes that other code can reach v from now on, through addr if that is known.
func (r *run) publish(s *state, v, addr *value.Value, how escape) {
	if v.IsConst() {
		return
	}
	reached := r.reached(s, v)
	for _, part := range reached {
		if !part.Is(value.Alloc, value.Chan) {
			continue
		}
		if r.noted(s, notePublished, part) == nil {
			where := r.True
			if addr != nil && part == v.Unbox() {
				where = addr
			}
			r.note(s, notePublished, part, where)
		}
		r.clobberVariable(s, part)
	}
	if how == escapeNone {
		return
	}
	for i := range s.holds {
		if h := &s.holds[i]; r.canRelease(reached, h.acquisition) {
			h.escape = max(h.escape, how)
		}
	}
	for i := range s.txs {
		if tx := &s.txs[i]; tx.ended == 0 && slices.Contains(reached, tx.handle) {
			tx.escape = max(tx.escape, how)
		}
	}
}

// clobber notes that the variables that args point to may have changed.
func (r *run) clobber(s *state, at site, args []*value.Value) {
	for _, arg := range args {
		if arg = arg.Unbox(); arg.Form == value.List {
			r.clobber(s, at, arg.Elements())
		} else if variable := arg.Variable(); variable.Form == value.Alloc {
			r.clobberVariable(s, variable)
			// What Scan or Decode fills in differs from round to round.
			if kind := arg.Kind; len(r.loops) > 0 && at.in.Has(flow.Foreign) && (kind == flow.Text || kind == flow.Int || kind == flow.Record) {
				r.bind(s, arg, r.part(r.unknown(at, nil), int(arg.ID()), kind))
			}
		}
	}
}

func (r *run) clobberVariable(s *state, variable *value.Value) {
	earlier := r.noted(s, noteClobbered, variable)
	newer := func(cell *value.Value) bool {
		stored := s.env.Binding(cell)
		return stored != nil && stored.Time > earlier.Time
	}
	if earlier == nil || newer(variable) || slices.ContainsFunc(variable.Cells, newer) {
		r.note(s, noteClobbered, variable, r.True)
	}
}
