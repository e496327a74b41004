package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
)

// noteLatches is told that a callback is stored. A mutex in a local variable which that callback
// unlocks guards nothing: the function locks it a second time to wait for the callback.
func (r *run) noteLatches(s *state, callback *value.Value) {
	fn := r.body(callback.Name)
	if fn == nil || fn.Effects&flow.Unlocks == 0 {
		return
	}
	first := len(fn.Params) - fn.Free
	for i, captured := range callback.A.Elements() {
		if captured.Form == value.Alloc && r.onlyUnlocks(fn, flow.Reg(first+i+1)) {
			r.latches = addNew(r.latches, captured)
			s.holds = slices.DeleteFunc(s.holds, func(h hold) bool { return h.id == captured })
		}
	}
}

// onlyUnlocks reports whether a function unlocks the mutex in a register, and never locks it.
func (r *run) onlyUnlocks(fn *flow.Func, mutex flow.Reg) (unlocks bool) {
	for in := range fn.All {
		if in.Op == flow.OpCall && len(in.Args) > 0 && in.Args[0] == mutex && r.row(in.Name) != nil {
			if unlocks = r.row(in.Name).Does == model.Release; !unlocks {
				return false
			}
		}
	}
	return unlocks
}

// noteDelivery is told that a goroutine answers another. If it has just taken a mutex, that is how it passes the mutex on.
func (r *run) noteDelivery(s *state, at site) {
	g := at.within.goroutine
	if g == nil || len(s.holds) == 0 || at.depth != g.depth+1 {
		return
	}
	h := &s.holds[len(s.holds)-1]
	if h.distributed || h.frame != at.frame {
		return
	}
	for _, b := range at.fn.Blocks {
		i := slices.IndexFunc(b.Instrs, func(in flow.Instr) bool { return in.Dst == h.in.Dst })
		if i < 0 {
			continue
		}
		if next := slices.IndexFunc(b.Instrs[i+1:], func(in flow.Instr) bool { return in.Op >= flow.OpCall }); next >= 0 && b.Instrs[i+1+next].Dst == at.in.Dst {
			h.escape, g.delivers = escapeStored, addNew(g.delivers, h.id)
		}
	}
}
