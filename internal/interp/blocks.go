package interp

import (
	"math"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// An exit is a path that leaves a frame.
type exit struct {
	*state
	in      *flow.Instr
	results []*value.Value
}

// execute runs a frame from s, and returns the states in which it returns, each with its result.
func (r *run) execute(f *frame, s *state) []*state {
	callerRegs, callerEnv, lastBranch, entry := s.regs, s.env, s.lastBranch, s.clone()
	s.regs = make([]register, len(f.args), len(f.args)+8)
	for i, arg := range f.args {
		s.regs[i] = register{flow.Reg(i + 1), arg}
	}
	f.began = r.tick()
	f.inbox = make([][]*state, len(f.fn.Blocks))
	f.inbox[0] = []*state{s}
	r.runBlocks(f, 0, int32(len(f.fn.Blocks)))
	r.leave(f, &entry)

	const resultReg = math.MaxInt32
	states := make([]*state, len(f.exits))
	neutral := f.depth > 0 && !slices.ContainsFunc(f.exits, func(e exit) bool { return !e.equal(&entry) })
	for i, e := range f.exits {
		if neutral {
			r.sweep(f, e, callerEnv)
		}
		e.regs = append(e.regs[:0], register{resultReg, r.tuple(e.results)})
		states[i], e.returnedAt = e.state, site{f, e.in}
	}
	f.inbox, f.exits = nil, nil
	states = r.merge(states, f.scope)
	for _, s := range states {
		s.result, s.lastBranch = s.regs[0].value, lastBranch
		s.regs = append(s.regs[:0], callerRegs...)
	}
	return states
}

func (r *run) tuple(results []*value.Value) *value.Value {
	if len(results) == 1 {
		return results[0]
	}
	return r.List(results...)
}

func (r *run) runBlocks(f *frame, from, to int32) {
	for index := from; index < to; {
		if end := f.fn.Blocks[index].LoopEnd; end > 0 {
			r.runLoop(f, index)
			index = end
		} else {
			r.runBlock(f, index)
			index++
		}
	}
}

// gather takes the states that wait at a block.
func (r *run) gather(f *frame, index int32) []*state {
	states := f.inbox[index]
	f.inbox[index] = nil
	if len(states) < 2 {
		return states
	}
	return r.merge(states, r.place(placeKey{outer: f.scope, n: -int64(index) - 1, fn: f.fn}))
}

func (r *run) runBlock(f *frame, index int32) {
	states, b := r.gather(f, index), &f.fn.Blocks[index]
	for i := 0; i < len(b.Instrs) && len(states) > 0; i++ {
		if r.steps += states[0].env.Cost(len(states)); r.steps > r.budget {
			r.partial = true
			return
		}
		at := site{f, &b.Instrs[i]}
		switch {
		case at.in.Op == flow.OpBranch:
			for _, s := range states {
				r.branch(s, at, index)
			}
			return
		case at.in.Op == flow.OpReturn:
			for _, s := range states {
				results := r.operands(s, at)
				if f == r.root && len(results) == 1 {
					r.runElsewhere(s, call{site: at}, results[0].Unbox())
				}
				for _, s := range r.runDefers(s, f) {
					f.exits = append(f.exits, exit{s, at.in, slices.Clone(results)})
				}
			}
			return
		case at.in.Op >= flow.OpCall:
			states = r.stepAll(states, at)
		default:
			for _, s := range states {
				s.set(at.in.Dst, r.evaluate(s, at))
			}
		}
	}
	for _, s := range states {
		if len(b.Succs) == 0 {
			r.abandon(s)
		} else {
			r.follow(s, f, index, b.Succs[0])
		}
	}
}

// stepAll executes an instruction that may fork or end paths.
func (r *run) stepAll(states []*state, at site) []*state {
	var next []*state
	for _, s := range states {
		s.result = r.Nil
		for _, s := range r.step(s, at) {
			s.set(at.in.Dst, s.result)
			next = append(next, s)
		}
	}
	if len(next) > mostVariants {
		return r.merge(next, r.here(at))
	}
	return next
}

func (r *run) step(s *state, at site) []*state {
	if at.in.Op == flow.OpRunDefers {
		return r.runDefers(s, at.frame)
	}
	args := r.operands(s, at)
	switch {
	case at.in.Has(flow.Defer):
		r.postpone(s, at, args)
		return []*state{s}
	case at.in.Has(flow.Go):
		r.start(s, at, nil, r.List(args...), func(s *state, at site) []*state { return r.perform(s, at, args) })
		return []*state{s}
	}
	return r.perform(s, at, args)
}

func (r *run) perform(s *state, at site, args []*value.Value) []*state {
	if at.in.IsCall() {
		return r.call(s, at, args)
	}
	return r.communicate(s, at, args)
}

func (r *run) postpone(s *state, at site, args []*value.Value) {
	unfollowed := at.in.Op == flow.OpCall && r.body(at.in.Name) == nil || at.in.Op == flow.OpInvoke && at.in.Has(flow.Foreign|flow.Quiet)
	if unfollowed && r.row(at.in.Name) == nil && !slices.ContainsFunc(args, r.significant) {
		return
	}
	owner := at.frame
	for at.in.Has(flow.DeferOuter) && owner.caller.frame != nil && (owner.fn.Has(flow.LoopBody) || !encloses(owner.fn, at.fn)) {
		owner = owner.caller.frame
	}
	s.defers = append(s.defers, deferred{owner.depth, at, r.List(args...)})
}

// encloses reports whether inner is a function literal inside outer.
func encloses(outer, inner *flow.Func) bool {
	return len(inner.Name) > len(outer.Name) && inner.Name[:len(outer.Name)] == outer.Name && inner.Name[len(outer.Name)] == '$'
}

func (r *run) runDefers(s *state, f *frame) []*state {
	var done []*state
	for waiting := []*state{s}; len(waiting) > 0; {
		var next []*state
		for _, s := range waiting {
			last := len(s.defers) - 1
			if last < 0 || s.defers[last].depth != f.depth {
				done = append(done, s)
				continue
			}
			d := s.defers[last]
			s.defers = s.defers[:last]
			next = append(next, r.perform(s, d.at, d.args.Elements())...)
		}
		r.steps += len(next)
		waiting = r.merge(next, r.place(placeKey{outer: f.scope, n: int64(r.tick())}))
	}
	return done
}

func (r *run) branch(s *state, at site, index int32) {
	cond, succs := r.operand(s, at, 0), at.fn.Blocks[index].Succs
	holds, known, since := r.truth(s, cond)
	if l := at.loop; l != nil && (!l.contains(succs[0].To) || !l.contains(succs[1].To)) {
		test := tested(&at.fn.Blocks[index])
		l.counted = l.counted || test.Op == flow.OpLess && cond.Form == value.Bool
		l.testsEnd = test.Op != flow.OpEqual || test.Kind == flow.Int && cond.Form != value.Bool
		// A loop that waits for shared memory to change must be able to end.
		known = known && (l.round == 0 || since > l.roundBegan || !r.isVolatile(cond))
	} else {
		s.lastBranch = at.in
		if l != nil && len(s.txs) > 0 && !l.batches {
			l.batches = tested(&at.fn.Blocks[index]).Kind == flow.Int
		}
	}
	if !known {
		r.noteComparison(s, at, bare(cond))
		bare(cond).Decisive = at.in.Has(flow.Repeated) && bare(cond).Kind != flow.Error
	}
	for i, edge := range succs {
		side := i == 0
		if known && holds != side {
			continue
		}
		path := s
		if !known {
			if side {
				path = s.fork()
			}
			r.assume(path, cond, side)
			r.examine(path, cond, side)
			r.excuseOpen(path, at, cond, side)
		}
		r.noteFailing(path, cond, side)
		r.follow(path, at.frame, index, edge)
	}
}

// tested returns the instruction whose result a block branches on.
func tested(b *flow.Block) flow.Instr {
	cond := b.Instrs[len(b.Instrs)-1].Args[0]
	for _, in := range slices.Backward(b.Instrs) {
		if in.Dst == cond && in.Op != flow.OpNot {
			return in
		} else if in.Dst == cond {
			cond = in.Args[0]
		}
	}
	return flow.Instr{}
}

func bare(cond *value.Value) *value.Value {
	if cond.Form == value.Not {
		return cond.A
	}
	return cond
}

func (r *run) isVolatile(cond *value.Value) bool {
	return r.Search(cond, func(v *value.Value) bool { return v.Is(value.Load, value.Result, value.Has) }) != nil
}

// follow sends a state along an edge.
func (r *run) follow(s *state, f *frame, from int32, edge flow.Edge) {
	args := make([]*value.Value, len(edge.Args))
	for i, arg := range edge.Args {
		args[i] = r.read(s, f, arg)
		if args[i] == nil {
			args[i] = r.Make(value.Term{Form: value.Unknown, N: r.place(placeKey{outer: f.scope, n: int64(f.fn.Blocks[edge.To].Params[i]), fn: f.fn})})
		}
	}
	limit := flow.Reg(math.MaxInt32)
	if edge.To <= from {
		l := f.loop
		for l != nil && l.header != edge.To {
			l = l.outer
		}
		if l == nil { // a goto into the middle of a loop
			r.partial = true
			return
		}
		limit = l.firstReg
	}
	s.regs = slices.DeleteFunc(s.regs, func(reg register) bool { return reg.reg >= limit || f.fn.LastUse[reg.reg] < edge.To })
	for i, param := range f.fn.Blocks[edge.To].Params {
		s.set(param, args[i])
	}
	r.deliver(s, f, edge.To)
}

func (r *run) deliver(s *state, f *frame, to int32) {
	if l := f.loop; l != nil && !l.contains(to) {
		l.exits = append(l.exits, loopExit{s, to, l.testsEnd})
		return
	}
	f.inbox[to] = append(f.inbox[to], s)
}
