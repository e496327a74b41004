package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
)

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
