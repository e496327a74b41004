package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
)

// A call is a call that is about to be made.
type call struct {
	site
	// name is the callee, or the interface's method; it is empty for an unknown function value.
	name string
	// args begin with the receiver if method is set.
	args   []*value.Value
	method bool
	// contextArg is as in [flow.Instr].
	contextArg int
	results    []flow.Kind
	// indirect says that the callee came as a value.
	indirect bool
	within   surroundings
	// layers counts the embedded interfaces that it has been passed on to.
	layers int
}

func (r *run) call(s *state, at site, args []*value.Value) []*state {
	in := at.in
	c := call{site: at, name: in.Name, args: args, method: in.Has(flow.Receiver), contextArg: int(in.ContextArg), results: in.Results, within: at.within}
	switch in.Op {
	case flow.OpInvoke:
		return r.invoke(s, c, in.Type, in.Has(flow.Foreign))
	case flow.OpCallValue:
		c.args = args[1:]
		return r.callValue(s, c, args[0])
	}
	return r.callNamed(s, c, nil)
}

// callBack runs a function that a modelled function was given. Its result is taken for an error.
func (r *run) callBack(s *state, c call, fn *value.Value, args ...*value.Value) []*state {
	return r.callValue(s, call{site: c.site, args: args, results: []flow.Kind{flow.Error}, within: c.within}, fn)
}

func (r *run) callValue(s *state, c call, fn *value.Value) []*state {
	c.name, c.method, c.indirect = "", false, true
	switch fn = fn.Unbox(); fn.Form {
	case value.Nil:
		return nil
	case value.Closure:
		c.name = fn.Name
		if fn.In == nil || !fn.In.Has(flow.Receiver) {
			c.method = r.isMethodName(fn.Name)
			return r.callNamed(s, c, fn.A.Elements())
		}
		c.args, c.method = append(fn.A.Elements(), c.args...), true
		if fn.In.Type != "" {
			return r.invoke(s, c, fn.In.Type, false)
		}
		return r.callNamed(s, c, nil)
	case value.Once:
		return r.runOnce(s, c, fn, fn.A)
	case value.Unlock:
		r.release(s, c, r.distributed(s, fn.A))
		return r.finish(s, c)
	case value.Cancel:
		r.cancel(s, c, fn.A)
		return r.finish(s, c)
	}
	r.depend(fn)
	if targets := r.wiredFuncs(s, fn); len(targets) > 0 {
		c.within.guesses += min(len(targets), 2)
		return forEach(s, targets, func(s *state, target *value.Value) []*state { return r.callValue(s, c, target) })
	}
	if r.isCaptured(fn) { // it may have captured the same locks, and release them
		for i := range s.holds {
			if h := &s.holds[i]; r.isCaptured(h.id.Root()) {
				h.escape = max(h.escape, escapeLent)
			}
		}
	}
	return r.opaque(s, c, fn)
}

// isMethodName tells a method expression, such as (*sync.Mutex).Lock, from a function.
func (r *run) isMethodName(name string) bool {
	row := r.row(name)
	return row != nil && row.On == model.Receiver
}

// forEach follows each alternative on a path of its own.
func forEach[T any](s *state, alternatives []T, follow func(*state, T) []*state) []*state {
	var out []*state
	for i, alternative := range alternatives {
		path := s
		if i < len(alternatives)-1 {
			path = s.fork()
		}
		out = append(out, follow(path, alternative)...)
	}
	return out
}

// invoke calls the method of an interface.
func (r *run) invoke(s *state, c call, iface string, foreign bool) []*state {
	receiver := c.args[0]
	row := r.row(c.name)
	switch {
	case receiver.Form == value.Nil:
		return nil
	case receiver.Form == value.Box && receiver.Kind != flow.Error:
		return r.dispatch(s, c, receiver)
	case row != nil && !row.Has(model.Local):
		return r.apply(s, c, row)
	case receiver.Is(value.Tx, value.Derived, value.Lock, value.ReadView):
		return r.invokeOnHandle(s, c)
	case c.in.Has(flow.Quiet) && c.in.Op == flow.OpInvoke:
		return r.opaque(s, c, receiver)
	}
	if chosen := r.noted(s, noteType, receiver); chosen != nil {
		return r.dispatch(s, c, chosen.Value)
	}
	targets := r.wiredTypes(s, receiver, iface, foreign || row != nil)
	if len(targets) != 1 && pathLength(receiver) <= 1 {
		r.depend(receiver)
	}
	switch {
	case len(targets) > 0 && (row == nil || r.stored(receiver).Only() != nil):
		c.within.guesses += min(len(targets), 2)
		return forEach(s, targets, func(s *state, box *value.Value) []*state {
			if len(targets) > 1 {
				r.note(s, noteType, receiver, box)
			}
			return r.dispatch(s, c, box)
		})
	case row != nil:
		return r.apply(s, c, row)
	}
	return r.opaque(s, c, receiver)
}

// invokeOnHandle calls a library's method through an interface that the user declared for it.
func (r *run) invokeOnHandle(s *state, c call) []*state {
	row := r.row(c.name)
	if handle := r.resource(s, c.args[0]); row == nil && handle.Form == value.Tx {
		row = r.row(r.transactions[handle].library + ".Tx." + flow.Last(c.name))
	}
	if row == nil {
		return r.opaque(s, c, c.args[0])
	}
	return r.apply(s, c, row)
}

// dispatch calls the method of the type in a box.
func (r *run) dispatch(s *state, c call, box *value.Value) []*state {
	declared := c.name
	c.name = box.Name + "." + flow.Last(declared)
	c.args = append([]*value.Value{box.A}, c.args[1:]...)
	if r.body(c.name) != nil || r.row(c.name) != nil {
		return r.callNamed(s, c, nil)
	}
	promotion := r.Program.Promotion(c.name)
	if promotion == nil {
		if row := r.row(declared); row != nil && r.Program.PackageOf(c.name) == nil {
			return r.apply(s, c, row)
		}
		return r.callNamed(s, c, nil)
	}
	for i := range promotion.Path {
		step := &promotion.Path[i]
		if step.Op == flow.OpField {
			c.args[0] = r.field(c.args[0], step)
		}
		if step.Op != flow.OpField || !step.Kind.Composite() {
			c.args[0] = r.load(s, c.args[0], step.Kind)
		}
	}
	c.name = promotion.Target
	if promotion.Iface == "" {
		return r.callNamed(s, c, nil)
	}
	if c.layers++; c.layers > mostLayers || pathLength(c.args[0]) > longestPath { // a wrapper that may wrap its own type
		return r.opaque(s, c, c.args[0])
	}
	return r.invoke(s, c, promotion.Iface, r.Program.PackageOf(promotion.Iface) == nil)
}

const longestPath, mostLayers = 8, 4

func pathLength(v *value.Value) (loads int) {
	for ; v.IsPath(); v = v.A {
		if v.Form == value.Load {
			loads++
		}
	}
	return loads
}

func (r *run) callNamed(s *state, c call, captured []*value.Value) []*state {
	if fn := r.body(c.name); fn != nil {
		return r.enter(s, c, fn, captured)
	}
	if row := r.row(c.name); row != nil {
		return r.apply(s, c, row)
	}
	return r.opaque(s, c, c.receiver())
}

func (c *call) receiver() *value.Value {
	if c.method {
		return c.args[0]
	}
	return nil
}

func (c *call) explicit() []*value.Value {
	if c.method {
		return c.args[1:]
	}
	return c.args
}

func (c *call) context() *value.Value {
	if args := c.explicit(); c.contextArg > 0 && c.contextArg <= len(args) {
		return args[c.contextArg-1]
	}
	return nil
}

func containsValue(values []*value.Value, forms ...value.Form) bool {
	return slices.ContainsFunc(values, func(v *value.Value) bool { return v.Unbox().Is(forms...) })
}
