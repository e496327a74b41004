package interp

import (
	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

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
