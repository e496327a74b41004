package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
)

// canRelease reports whether the values include a means to release the lock.
func (r *run) canRelease(reached []*value.Value, a *acquisition) bool {
	hasFunc, hasLock := false, a.distributed
	for _, v := range reached {
		switch {
		case v.Form == value.Lock && v.A == a.id, v == a.id && (!a.distributed || a.elsewhere):
			return true
		case v.Form == value.Closure:
			fn, row := r.body(v.Name), r.row(v.Name)
			hasFunc = hasFunc || fn != nil && fn.Effects&flow.Unlocks != 0 && !r.isBalanced(fn, a) ||
				row != nil && row.Does == model.Release
		case !hasLock:
			hasLock = liesOn(v, a.id)
		}
	}
	return hasFunc && hasLock
}

// keepsReleaseFunc reports whether a closure has left, in a variable that it captures, a function made here that releases the lock.
func (r *run) keepsReleaseFunc(f *frame, reached []*value.Value, a *acquisition) bool {
	return slices.ContainsFunc(reached, func(v *value.Value) bool {
		return v.Form == value.Closure && r.body(v.Name) != nil && encloses(f.fn, r.body(v.Name))
	}) && r.canRelease(reached, a)
}

// isBalanced reports whether a function locks as well as unlocks, and so is no release function for a local lock.
func (r *run) isBalanced(fn *flow.Func, a *acquisition) bool {
	if a.distributed {
		return false
	}
	balance := 0
	for in := range fn.All {
		if !in.IsCall() || in.Op == flow.OpCallValue {
			continue
		}
		if row := r.row(in.Name); row != nil && row.Does == model.Acquire {
			balance++
		} else if row != nil && row.Does == model.Release {
			balance--
		} else if callee := r.body(in.Name); callee != nil && callee != fn {
			if summary := r.summaries[callee]; summary != nil && summary.Open && callee.Effects&flow.Locks == 0 {
				balance--
			} else if summary != nil && summary.Open {
				balance++
			}
		}
	}
	return fn.Effects&flow.Locks != 0 && balance >= 0
}

// liesOn reports whether an access path passes through v.
func liesOn(v, path *value.Value) bool {
	for path != v && path.IsPath() {
		path = path.A
	}
	return path == v
}

// returnsOwner reports whether an exit returns the object that holds a lock, or its key, and not just its receiver.
func (r *run) returnsOwner(f *frame, e *exit, results []*value.Value, a *acquisition) bool {
	owner := a.id.Variable()
	if a.distributed {
		owner = a.owner
		if slices.Contains(results, a.id) && containsValue(e.results, value.Alloc) {
			return true
		}
	}
	return slices.Contains(results, owner) && (!f.fn.Has(flow.Method) || f.args[0] != owner || !slices.Contains(e.results, owner))
}
