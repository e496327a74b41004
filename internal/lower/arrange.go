package lower

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
)

// postorder returns the blocks that can be reached, each after its successors except along loops.
func postorder(blocks []flow.Block) []int32 {
	seen := make([]bool, len(blocks))
	var order []int32
	var visit func(index int32)
	visit = func(index int32) {
		if seen[index] {
			return
		}
		seen[index] = true
		for _, edge := range slices.Backward(blocks[index].Succs) {
			visit(edge.To)
		}
		order = append(order, index)
	}
	visit(0)
	return order
}

// arrange returns the blocks in execution order with each loop's blocks together, and marks the headers.
func arrange(blocks []flow.Block) []int32 {
	post := postorder(blocks)
	rank := make([]int, len(blocks))
	preds := make([][]int32, len(blocks))
	for i, index := range post {
		rank[index] = len(post) - i
		for _, edge := range blocks[index].Succs {
			preds[edge.To] = append(preds[edge.To], index)
		}
	}
	const none = -1
	parent := slices.Repeat([]int32{none}, len(blocks))
	isHeader := make([]bool, len(blocks))
	for _, header := range post { // inner loops first
		var stack []int32
		for _, pred := range preds[header] {
			if rank[pred] >= rank[header] {
				isHeader[header] = true
				stack = append(stack, pred)
			}
		}
		for len(stack) > 0 {
			member := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for parent[member] != none {
				member = parent[member]
			}
			if rank[member] > rank[header] {
				parent[member] = header
				stack = append(stack, preds[member]...)
			}
		}
	}
	members := map[int32][]int32{}
	for _, index := range slices.Backward(post) {
		members[parent[index]] = append(members[parent[index]], index)
	}
	var order []int32
	var place func(loop int32)
	place = func(loop int32) {
		for _, index := range members[loop] {
			order = append(order, index)
			if isHeader[index] {
				place(index)
				blocks[index].LoopEnd = int32(len(order))
			}
		}
	}
	place(none)
	return order
}

// compact builds the final graph from what is live, with registers numbered in execution order.
func (p *pruner) compact() *flow.Func {
	order := arrange(p.Blocks)
	fn := *p.Func
	fn.Blocks, fn.Consts = make([]flow.Block, len(order)), nil
	position := make([]int32, len(p.Blocks))
	regs := make([]flow.Reg, p.regs+1)
	definedIn := make([]int32, len(fn.Params)+1)
	for r := range flow.Reg(len(definedIn)) {
		regs[r] = r
	}
	for at, index := range order {
		position[index] = int32(at)
		define := func(r flow.Reg) flow.Reg {
			regs[r] = flow.Reg(len(definedIn))
			definedIn = append(definedIn, int32(at))
			return regs[r]
		}
		old, b := &p.Blocks[index], &fn.Blocks[at]
		b.LoopEnd = old.LoopEnd
		for _, param := range old.Params {
			if p.needed[param] {
				b.Params = append(b.Params, define(param))
			}
		}
		for _, in := range old.Instrs {
			if p.live[in.Dst] {
				if !p.needed[in.Dst] {
					in.Flags |= flow.Unused
				}
				in.Dst = define(in.Dst)
				b.Instrs = append(b.Instrs, in)
			}
		}
		b.Instrs = slices.Clip(b.Instrs)
	}

	fn.LastUse = make([]int32, len(definedIn))
	consts := make([]flow.Reg, len(p.Consts)+1)
	var loops []int32 // the headers around the current block, outermost first
	for at, index := range order {
		for len(loops) > 0 && fn.Blocks[loops[len(loops)-1]].LoopEnd <= int32(at) {
			loops = loops[:len(loops)-1]
		}
		b := &fn.Blocks[at]
		if b.LoopEnd > 0 {
			loops = append(loops, int32(at))
		}
		rename := func(args []flow.Reg) []flow.Reg {
			renamed := make([]flow.Reg, len(args))
			for i, arg := range args {
				if arg < 0 {
					if consts[-arg] == 0 {
						fn.Consts = append(fn.Consts, p.Const(arg))
						consts[-arg] = flow.Reg(-len(fn.Consts))
					}
					renamed[i] = consts[-arg]
					continue
				}
				r, until := regs[arg], int32(at)
				isParam := int(r) <= len(fn.Params)
				if outer := slices.IndexFunc(loops, func(h int32) bool { return isParam || h > definedIn[r] }); outer >= 0 {
					until = fn.Blocks[loops[outer]].LoopEnd - 1
				}
				renamed[i], fn.LastUse[r] = r, max(fn.LastUse[r], until)
			}
			return renamed
		}
		for i := range b.Instrs {
			b.Instrs[i].Args = rename(b.Instrs[i].Args)
		}
		for _, edge := range p.Blocks[index].Succs {
			b.Succs = append(b.Succs, flow.Edge{To: position[edge.To], Args: rename(edge.Args)})
		}
	}
	return &fn
}
