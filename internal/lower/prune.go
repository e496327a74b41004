package lower

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

// A pruner finds the instructions of a draft that events depend on.
type pruner struct {
	*lowerer
	*draft
	defs []*flow.Instr
	// sources holds, for a block's parameter, the values that edges pass for it.
	sources [][]flow.Reg
	// writers holds, for a local variable, the instructions that may change it.
	writers [][]flow.Reg
	// live marks instructions that stay; needed marks the values that something reads.
	live, needed []bool
	queue        []flow.Reg
}

func (l *lowerer) prune(d *draft) *flow.Func {
	count := d.regs + 1
	p := &pruner{
		lowerer: l, draft: d, defs: make([]*flow.Instr, count), sources: make([][]flow.Reg, count),
		writers: make([][]flow.Reg, count), live: make([]bool, count), needed: make([]bool, count),
	}
	for in := range d.All {
		p.defs[in.Dst] = in
	}
	for _, b := range d.Blocks {
		for _, edge := range b.Succs {
			for i, arg := range edge.Args {
				param := d.Blocks[edge.To].Params[i]
				p.sources[param] = append(p.sources[param], arg)
			}
		}
	}
	loaded := map[string]bool{}
	for in := range d.All {
		if in.Op == flow.OpLoad && in.Args[0] > 0 && p.defs[in.Args[0]] != nil {
			loaded[p.defs[in.Args[0]].Name] = true
		}
	}
	for in := range d.All {
		if p.isEvent(in, loaded) {
			p.keep(in)
		}
	}
	order := postorder(d.Blocks)
	for {
		p.drain()
		p.shortenEdges(order, false)
		if len(p.queue) == 0 {
			break
		}
	}
	p.shortenEdges(order, true)
	p.markRepeatedTests()
	return p.compact()
}

// isEvent reports whether an instruction stays for its own sake. It notes the writers of local variables on the way.
func (p *pruner) isEvent(in *flow.Instr, loaded map[string]bool) bool {
	switch {
	case in.Op == flow.OpReturn:
		for i, kind := range p.Results {
			signals := !tracked(kind) && (p.convertsError() || p.Effects&(flow.Locks|flow.Transacts) != 0 && p.size <= smallHelper)
			if !tracked(kind) && !signals || p.size > smallHelper && (kind == flow.Int || kind == flow.Text && p.Effects&flow.Locks == 0) {
				in.Args[i] = 0
			}
		}
		return true
	case in.Op == flow.OpRunDefers:
		return true
	case in.Op == flow.OpStore:
		local := p.noteWriter(in.Args[0], in)
		viaPointer := !local && in.Name == "" && tracked(in.Kind)
		isTable := p.Has(flow.Initializer) && in.Name != "" && in.Args[1] > 0 && p.defs[in.Args[1]] != nil && p.holdsTexts(in.Args[1])
		mayBeTested := !local && (in.Kind == flow.Bool || in.Kind == flow.Error || in.Name != "" && loaded[in.Name])
		return p.ownEffects(in) != 0 || isTable || viaPointer || mayBeTested
	case in.Op == flow.OpClosure:
		return p.effectsOf(in.Name) != 0
	case !in.IsCall():
		return p.ownEffects(in) != 0
	}
	for _, arg := range in.Args {
		p.noteWriter(arg, in)
	}
	if row := p.callRow(in); row != nil {
		return p.ownEffects(in) != 0 || in.Has(flow.Forwards) || row.Does == model.Format && p.anyArg(in.Args, p.printsWithEffect)
	}
	return p.ownEffects(in) != 0 || in.Op == flow.OpCall && p.effectsOf(in.Name) != 0 ||
		p.anyArg(in.Args, func(def *flow.Instr) bool { return def.Op == flow.OpClosure })
}

// holdsTexts reports whether a variable is a short table of texts.
func (p *pruner) holdsTexts(variable flow.Reg) bool {
	const longestTable = 64
	writers := p.writers[variable]
	return len(writers) > 0 && len(writers) <= longestTable && p.defs[writers[0]].Kind == flow.Text
}

func (p *pruner) printsWithEffect(def *flow.Instr) bool {
	return def.Op == flow.OpBox && def.Name != "" && p.effectsOf(def.Name)&(flow.Locks|flow.Dynamic) != 0
}

// anyArg reports whether an argument, or an element of one, is defined by an instruction that matches.
func (p *pruner) anyArg(args []flow.Reg, matches func(*flow.Instr) bool) bool {
	return slices.ContainsFunc(args, func(arg flow.Reg) bool {
		if arg <= 0 || p.defs[arg] == nil {
			return false
		}
		def := p.defs[arg]
		return matches(def) || def.Op == flow.OpList && p.anyArg(def.Args, matches)
	})
}

// noteWriter records that in may change the local variable that addr points into, and reports whether there is one.
func (p *pruner) noteWriter(addr flow.Reg, in *flow.Instr) bool {
	if addr <= 0 || p.defs[addr] == nil {
		return false
	}
	switch def := p.defs[addr]; def.Op {
	case flow.OpAlloc:
		p.writers[addr] = append(p.writers[addr], in.Dst)
		return true
	case flow.OpField, flow.OpIndex, flow.OpBox:
		return p.noteWriter(def.Args[0], in)
	case flow.OpList:
		if in.Op == flow.OpStore {
			p.writers[addr] = append(p.writers[addr], in.Dst)
			return true
		}
		for _, element := range def.Args {
			p.noteWriter(element, in)
		}
	}
	return false
}

func (p *pruner) keep(in *flow.Instr) {
	if p.live[in.Dst] {
		return
	}
	p.live[in.Dst] = true
	for _, arg := range in.Args {
		p.need(arg)
	}
}

func (p *pruner) need(r flow.Reg) {
	if r > 0 && !p.needed[r] {
		p.needed[r] = true
		p.queue = append(p.queue, r)
	}
}

func (p *pruner) drain() {
	for len(p.queue) > 0 {
		r := p.queue[len(p.queue)-1]
		p.queue = p.queue[:len(p.queue)-1]
		if def := p.defs[r]; def != nil {
			p.keep(def)
		}
		for _, source := range p.sources[r] {
			p.need(source)
		}
		for _, writer := range p.writers[r] {
			p.keep(p.defs[writer])
		}
	}
}

// shortenEdges leads edges past blocks that have nothing left, and keeps the
// branches whose sides still differ. Only the final pass changes the blocks.
func (p *pruner) shortenEdges(order []int32, final bool) {
	bypass := make([]*flow.Edge, len(p.Blocks))
	follow := func(edge flow.Edge) flow.Edge {
		if next := bypass[edge.To]; next != nil {
			return *next
		}
		var args []flow.Reg
		for i, param := range p.Blocks[edge.To].Params {
			if p.needed[param] {
				args = append(args, edge.Args[i])
			}
		}
		return flow.Edge{To: edge.To, Args: args}
	}
	for _, index := range order {
		b := &p.Blocks[index]
		var succs []flow.Edge
		for _, edge := range b.Succs {
			succs = append(succs, follow(edge))
		}
		if len(succs) == 2 {
			branch := &b.Instrs[len(b.Instrs)-1]
			if !p.live[branch.Dst] && succs[0].To == succs[1].To && slices.Equal(succs[0].Args, succs[1].Args) {
				succs = succs[:1]
			} else {
				p.keep(branch)
			}
		}
		empty := !slices.ContainsFunc(b.Instrs, func(in flow.Instr) bool { return p.live[in.Dst] }) &&
			!slices.ContainsFunc(b.Params, func(r flow.Reg) bool { return p.needed[r] })
		if empty && len(succs) == 1 && succs[0].To != index {
			bypass[index] = &succs[0]
		}
		if final {
			b.Succs = succs
		}
	}
}

// markRepeatedTests flags the branches whose condition is spelt the same as another's.
func (p *pruner) markRepeatedTests() {
	if !p.locksOrBegins() {
		return
	}
	var spell func(reg flow.Reg, depth int) uint64
	spell = func(reg flow.Reg, depth int) uint64 {
		if reg <= 0 || depth == 0 || p.defs[reg] == nil || p.defs[reg].Op <= flow.OpChan || p.defs[reg].Op == flow.OpExtract {
			return uint64(reg)
		}
		def := p.defs[reg]
		if def.Op == flow.OpNot {
			return spell(def.Args[0], depth)
		}
		hash := uint64(flow.Hash(def.Name))<<8 | uint64(def.Op)
		for _, arg := range def.Args {
			hash = hash*1_000_003 + spell(arg, depth-1)
		}
		return hash
	}
	first := map[uint64]*flow.Instr{}
	for in := range p.All {
		if in.Op != flow.OpBranch || !p.live[in.Dst] {
			continue
		}
		spelling := spell(in.Args[0], 6)
		if earlier := first[spelling]; earlier != nil {
			earlier.Flags |= flow.Repeated
		}
		first[spelling] = in
	}
}

// locksOrBegins reports whether the function itself calls something that takes or ends a lock or a transaction.
func (p *pruner) locksOrBegins() bool {
	for in := range p.All {
		if in.Op != flow.OpCall && in.Op != flow.OpInvoke {
			continue
		}
		row := p.callRow(in)
		if row != nil && flow.EffectOf(row.Does)&(flow.Locks|flow.Transacts|flow.Waits) != 0 ||
			row == nil && strings.HasSuffix(strings.ToLower(in.Name), "lock") {
			return true
		}
	}
	return false
}
