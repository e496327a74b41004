package interp

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
)

var (
	atomicFlag = flow.Instr{Op: flow.OpField, Name: "atomic.flag", Kind: flow.Bool}
	atomicWord = flow.Instr{Op: flow.OpField, Name: "atomic.word", Kind: flow.Int}
)

// derive makes a call that only computes a value.
func (r *run) derive(s *state, c call, row *model.Row) {
	on := c.operand(row, row.On)
	var first, second *value.Value
	switch row.Does {
	case model.AtomicLoad, model.AtomicStore:
		content := &atomicWord
		if strings.Contains(c.name, ".Bool.") {
			content = &atomicFlag
		}
		flag := r.field(on, content)
		if first = r.load(s, flag, content.Kind); row.Key != 0 {
			first = r.Equal(first, c.operand(row, row.Key))
		}
		if row.Does == model.AtomicStore {
			r.store(s, c.site, flag, c.operand(row, row.Value), content.Kind)
		}
	case model.Flush:
		if last := len(s.holds) - 1; last >= 0 && s.holds[last].handMade && s.holds[last].path == c.path {
			second = r.Nil // or the claim would not have been won
		}
	case model.Inspect:
		if row.Has(model.Chains) { // whoever has the owner's token can release the lock
			first = r.Make(value.Term{Form: value.Derived, Name: ownerToken, A: on})
		}
	case model.WriteText:
		r.writeText(s, on, c.operand(row, row.Value))
	case model.ReadText:
		first = r.builtText(s, on)
	case model.Sort:
		r.note(s, noteSorted, on.Unbox(), r.True)
		if !slices.Contains(c.results, flow.Bool) {
			first = r.Of(value.Sorted, on.Unbox())
		}
	case model.MapLoad:
		addr := r.index(s, on, c.operand(row, row.Key), &mapElement)
		first, second = r.load(s, addr, flow.Ref), r.has(s, addr)
	case model.ErrorIs:
		first = r.errorIs(s, c, on, c.operand(row, row.Value))
	case model.ContextValue:
		first = r.contextValue(on, c.operand(row, row.Key))
	case model.Copy:
		if first = on; !r.significant(on) { // so that sorting the copy says nothing of the original
			first = r.Make(value.Term{Form: value.Load, N: r.here(c.site), A: on})
		}
	case model.ConcatLists:
		first = r.Empty
		for _, list := range r.elements(s, on) {
			first = r.appended(s, c.site, first, list)
		}
		if on.Form != value.List {
			first = nil
		}
	case model.NewPipe:
		first = r.Make(value.Term{Form: value.Chan, Name: pipe, N: r.here(c.site), A: r.Nil})
		second = first
	case model.WithCancel:
		first = r.Make(value.Term{Form: value.Context, Name: cancellable, N: r.here(c.site), A: on})
		second = r.Of(value.Cancel, first)
	case model.Same:
		if row.Field != "" && r.loadField(s, c.operand(row, row.Value), row.Field, flow.Bool) == r.True {
			break
		}
		// Many methods of a builder are not worth a row each: only those that can return a handle do.
		if row.On != model.Receiver || len(c.results) > 0 && (c.results[0] == flow.Data || c.results[0] == flow.Context || c.results[0] >= flow.Interface) {
			first = on
			for _, h := range s.holds { // a builder is told the entity before its statement runs
				if h.distributed {
					r.noteEntity(c, h.acquisition)
				}
			}
		}
	default:
		first = r.construct(s, c, row, r.here(c.site))
	}
	known := []*value.Value{first, second}
	r.shape(s, c, func(flow.Kind) (v *value.Value) {
		if len(known) > 0 {
			v, known = known[0], known[1:]
		}
		return v
	})
}

// construct returns what a call makes that has no effect and depends on no path, or nil.
func (r *run) construct(s *state, c call, row *model.Row, place int64) *value.Value {
	if !c.fits(row) {
		return nil
	}
	on, key, operand := c.operand(row, row.On), c.operand(row, row.Key), c.operand(row, row.Value)
	switch row.Does {
	case model.NewLock:
		handle := value.Term{Form: value.Lock, A: r.text(s, key), B: on}
		if operand != nil && slices.ContainsFunc(operand.Elements(), r.allowsOneTry) {
			handle.N = 1
		}
		return r.Make(handle)
	case model.Tries:
		if operand == nil {
			operand = r.Int(1)
		}
		return r.Of(value.Tries, operand)
	case model.ReadView:
		return r.Of(value.ReadView, on)
	case model.LeaseContext:
		return r.Make(value.Term{Form: value.Context, B: r.List(r.Nil, on)})
	case model.NewSession:
		return r.Make(value.Term{Form: value.Session, N: place, A: r.resource(s, on)})
	case model.NewCond:
		return r.Make(value.Term{Form: value.Cond, N: place, A: on})
	case model.Timer:
		return r.Make(value.Term{Form: value.Timer, N: place, A: operand})
	case model.WrapOnce:
		return r.Make(value.Term{Form: value.Once, N: place, A: c.operand(row, row.Callback)})
	case model.Format:
		return r.formatted(c, operand)
	case model.JoinText:
		return r.joined(s, on, operand)
	case model.ReplaceText:
		return r.replaced(r.text(s, on), key, operand)
	case model.MapOrder:
		return r.Make(value.Term{Form: value.MapKey, N: place, A: on})
	case model.Fail:
		return r.Make(value.Term{Form: value.Failure, Name: madeHere, N: place})
	case model.WithValue:
		if key == nil {
			key = r.True
		}
		r.carried[key] = operand
		return r.Make(value.Term{Form: value.Context, A: on, B: r.List(key, operand)})
	case model.Detach:
		return r.Make(value.Term{Form: value.Context, Name: detached, A: on})
	case model.Done:
		return r.Of(value.Done, on)
	}
	return nil
}

func (r *run) allowsOneTry(option *value.Value) bool {
	return option.Form == value.Tries && option.A == r.Int(1)
}

// The kinds of context.
const (
	detached    = "detached" // nothing cancels it
	unseen      = "unseen"   // made by a function that was not followed
	cancellable = "cancellable"
)

func (r *run) contextValue(ctx, key *value.Value) *value.Value {
	if key == nil {
		key = r.True
	}
	for ; ctx.Is(value.Context); ctx = ctx.A {
		if ctx.B != nil && ctx.B.A.B == key {
			return ctx.B.B
		}
	}
	switch {
	case ctx == nil:
		return r.Nil
	case ctx.Form != value.Param && r.carried[key] != nil: // where this context came from was lost
		return r.carried[key]
	}
	return r.Make(value.Term{Form: value.Result, Name: "Value", A: r.List(ctx, key)})
}

func (r *run) errorIs(s *state, c call, err, target *value.Value) *value.Value {
	if target == r.Nil {
		return r.equal(err, target, flow.Error)
	}
	if isNil, known := r.isNil(s, err); known && isNil {
		return r.False
	}
	if target.IsSentinel() || target.Form == value.Box && target.Kind == flow.Error {
		if err.Form == value.Failure && r.Mentions(err, target) {
			return r.True
		}
		// An error that wraps others may be anything that they are.
		if same := r.equal(err, target, flow.Error); same.Form == value.Bool && (err.Form != value.Failure || err.A == nil) {
			return same
		}
	}
	r.clobber(s, c.site, []*value.Value{target})
	is := r.Make(value.Term{Form: value.Result, Name: flow.Last(c.name), A: r.List(err, target)})
	is.Kind = flow.Error
	return is
}
