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

// finish ends a call whose results are not known.
func (r *run) finish(s *state, c call) []*state {
	r.shape(s, c, func(flow.Kind) *value.Value { return nil })
	return []*state{s}
}

// shape sets the result of a call. For each result, known returns its value or nil.
func (r *run) shape(s *state, c call, known func(flow.Kind) *value.Value) {
	var whole *value.Value
	results := make([]*value.Value, len(c.results))
	for i, kind := range c.results {
		if results[i] = known(kind); results[i] != nil {
			continue
		}
		if kind == flow.Context && c.context() != nil {
			derived := value.Term{Form: value.Context, N: r.here(c.site), A: c.context()}
			if r.Program.PackageOf(c.name) != nil { // the user's own helper may well detach it
				derived.Name = unseen
			}
			results[i] = r.Make(derived)
			continue
		}
		if whole == nil {
			whole = r.resultOf(c)
		}
		results[i] = r.part(whole, i, kind)
	}
	s.result = r.tuple(results)
}

// resultOf names what an unfollowed call returns. A getter or a conversion gives the same for the same arguments.
func (r *run) resultOf(c call) *value.Value {
	term := value.Term{Form: value.Result, Name: c.name, A: r.List(c.args...)}
	pure := len(c.results) == 1 && (c.results[0] == flow.Text || c.results[0] == flow.Bool || c.results[0] == flow.Int) &&
		len(c.args) > 0 && c.contextArg == 0 && !c.indirect
	if pure && c.in.Has(flow.Volatile) {
		pure = c.in.Op == flow.OpInvoke && len(c.args) == 1 && !c.in.Has(flow.Foreign)
	}
	if fn := r.body(c.name); !pure || fn != nil && fn.Effects&(flow.Stores|flow.Works|flow.Queries|flow.Waits) != 0 {
		term.N = r.here(c.site)
	}
	return r.Make(term)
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

// opaque makes a call into code that is not known. Receiver is what it is made on, or nil.
func (r *run) opaque(s *state, c call, receiver *value.Value) []*state {
	if n := len(c.args); c.in.Op == flow.OpInvoke && n == 3 && c.args[1].Form == value.Text && len(s.holds) > 0 &&
		model.SoundsLikeObserver(flow.Last(c.name)) && r.mayFormatLocker(c.args[2:]) {
		return r.format(s, c, &model.Printf)
	}
	if c.in.Op == flow.OpCall && !c.indirect && c.in.Has(flow.Quiet) || c.in.Op == flow.OpInvoke && model.SoundsLikeObserver(flow.Last(c.name)) ||
		c.in.Op == flow.OpInvoke && c.in.Has(flow.Quiet) {
		return r.passOver(s, c, escapeNone)
	}
	if model.AnswersAtOnce(c.name) && slices.ContainsFunc(r.acquired, func(a *acquisition) bool { return a.handMade && slices.Contains(c.args, a.id) }) {
		return r.passOver(s, c, escapeNone) // looking at a lock is no work under it
	}
	if i := slices.IndexFunc(c.args, r.isLoopBody); i >= 0 {
		return r.mayRun(s, c, c.args[i])
	}
	if hole := c.name == "" || r.Program.PackageOf(c.name) == nil || c.in.Op == flow.OpInvoke && c.name == c.in.Name; hole {
		r.work(s, c, receiver, !c.in.Has(flow.Foreign))
		r.noteGap(s, gap{gentle: !model.AnswersAtOnce(c.name)})
	}
	return r.passOver(s, c, escapeLent)
}

// passOver goes past a call without following it.
func (r *run) passOver(s *state, c call, how escape) []*state {
	r.clobber(s, c.site, c.args)
	if len(s.running) > 0 && (how != escapeNone || containsValue(c.args, value.Chan)) {
		r.joinThrough(s, c.args)
	}
	for _, arg := range c.args {
		if r.isLoopBody(arg) {
			return r.mayRun(s, c, arg)
		}
		if arg.Unbox().Is(value.Closure, value.Unlock, value.Once) {
			r.runElsewhere(s, c, arg.Unbox())
			r.publish(s, arg, nil, escapeStored)
		} else if how != escapeNone {
			r.publish(s, arg, nil, how)
		}
	}
	r.finish(s, c)
	if len(c.results) == 1 && c.results[0] == flow.Error {
		r.wrapErrors(s, c)
	} else if len(c.results) == 1 && c.results[0] == flow.Bool && len(c.args) == 1 && c.args[0] == r.Nil {
		s.result = r.False // no error is of any kind
	}
	return []*state{s}
}

// wrapErrors takes a call that is given an error to return one, and a wrapper that is given none to return none.
func (r *run) wrapErrors(s *state, c call) {
	args := c.args
	if len(args) == 1 && args[0].Form == value.List {
		args = args[0].Elements()
	} else if len(args) == 1 && args[0].Form == value.Some {
		args = []*value.Value{args[0].A}
	}
	switch {
	case slices.ContainsFunc(args, func(arg *value.Value) bool {
		return (arg.Kind == flow.Error || arg.Form == value.Failure) && r.knownNotNil(s, arg)
	}):
		r.assume(s, r.Equal(s.result, r.Nil), false)
	case !c.in.Has(flow.Quiet) && !soundsLikeWrapper(c.name):
	case len(args) > 0 && args[0] == r.Nil && !slices.ContainsFunc(args, func(arg *value.Value) bool { return !arg.IsConst() }):
		s.result = r.Nil
	}
}

// runElsewhere follows a closure that other code may call at any time, if what it has captured tells more than its own analysis.
func (r *run) runElsewhere(s *state, c call, closure *value.Value) {
	fn := r.body(closure.Name)
	if closure.Form != value.Closure || fn == nil || !fn.Has(flow.Closure) || fn.Effects&(flow.Locks|flow.Transacts) == 0 ||
		s.hasResources() || r.steps > r.budget/2 {
		return
	}
	telling := slices.ContainsFunc(closure.A.Elements(), func(cell *value.Value) bool {
		content := s.env.Get(cell)
		return content.Is(value.Closure, value.Lock) || content.Is(value.Box) && r.significant(content) && fn.Effects&flow.Dynamic != 0 ||
			content.Is(value.Text, value.Concat) && content.Template() != ""
	})
	if telling && r.first(seenKey{what: "elsewhere", at: r.along(c.site), more: int64(closure.ID())}) {
		r.aside(s, c.site, &goroutine{site: c.site, touched: map[*value.Value]*touch{}}, func(s *state, at site) []*state {
			return r.callBack(s, call{site: at, within: at.within}, closure)
		})
	}
}

func (r *run) isLoopBody(v *value.Value) bool {
	return v.Form == value.Closure && r.body(v.Name) != nil && r.body(v.Name).Has(flow.LoopBody)
}

// mayRun follows a call both with its callback run and without.
func (r *run) mayRun(s *state, c call, fn *value.Value) []*state {
	out := append(r.callBack(s.fork(), c, fn), s)
	for _, s := range out {
		r.finish(s, c)
	}
	return out
}

func containsValue(values []*value.Value, forms ...value.Form) bool {
	return slices.ContainsFunc(values, func(v *value.Value) bool { return v.Unbox().Is(forms...) })
}
