package lower

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

// iterator returns the function that a range loop calls. The bodies of the standard
// library's iterators are not read, so it writes a plain loop in their place.
func (t *translator) iterator(seq ssa.Value) flow.Reg {
	made, ok := seq.(*ssa.Call)
	if !ok || made.Call.StaticCallee() == nil {
		return t.reg(seq)
	}
	row := t.row(t.ssaName(made.Call.StaticCallee()))
	if row == nil || !row.Has(model.YieldsKeys|model.YieldsValues) {
		return t.reg(seq)
	}
	container := made.Call.Args[0]
	loop := &translator{
		lowerer: t.lowerer, pos: t.pos, consts: map[flow.Const]flow.Reg{},
		draft: &draft{regs: 2, Func: &flow.Func{
			Name: fmt.Sprintf("%s$range%d", t.Name, t.regs), File: t.File, Is: t.Is&flow.Test | flow.Closure,
			Params: []flow.Param{{Name: "yield", Kind: flow.Function}, {Kind: flow.Ref}}, Free: 1, Blocks: make([]flow.Block, 5),
		}},
	}
	loop.writeLoop(row, container.Type())
	t.drafts, t.byName[loop.Name] = append(t.drafts, loop.draft), loop.draft
	cell := t.emit(flow.Instr{Op: flow.OpAlloc, Kind: flow.Ref})
	t.emit(flow.Instr{Op: flow.OpStore, Kind: flow.Ref}, cell, t.reg(container))
	return t.emit(flow.Instr{Op: flow.OpClosure, Name: loop.Name}, cell)
}

func (t *translator) writeLoop(row *model.Row, typ types.Type) {
	const (
		yield, cell                     flow.Reg = 1, 2
		entry, header, body, next, done          = 0, 1, 2, 3, 4
	)
	number := func(n int64) flow.Reg { return t.constant(flow.Const{Form: flow.Literal, Kind: flow.Int, Int: n}) }
	arith := func(op token.Token, a, b flow.Reg) flow.Reg {
		return t.emit(flow.Instr{Op: flow.OpArith, Kind: flow.Int, Int: int64(op)}, a, b)
	}
	branch := func(cond flow.Reg, then int32) {
		t.op(flow.OpBranch, cond)
		t.block.Succs = []flow.Edge{{To: then}, {To: done}}
	}
	var elemKind flow.Kind
	if container, ok := typ.Underlying().(interface{ Elem() types.Type }); ok {
		elemKind = t.kind(container.Elem())
	}

	t.block = &t.Blocks[entry]
	container := t.load(cell, typ)
	t.block.Succs = []flow.Edge{{To: header, Args: []flow.Reg{number(0)}}}

	t.block = &t.Blocks[header]
	count := t.newReg()
	t.block.Params = []flow.Reg{count}
	var key, elem flow.Reg
	if row.Does == model.MapOrder {
		step := t.emit(flow.Instr{Op: flow.OpNext, Kind: elemKind}, container)
		part := func(i int64) flow.Reg { return t.emit(flow.Instr{Op: flow.OpExtract, Int: i}, step) }
		key, elem = part(1), part(2)
		branch(part(0), body)
		t.block = &t.Blocks[body]
	} else {
		length := t.op(flow.OpLen, container)
		branch(t.op(flow.OpLess, count, length), body)
		t.block = &t.Blocks[body]
		if key = count; row.Has(model.Backwards) {
			key = arith(token.SUB, arith(token.SUB, length, number(1)), count)
		}
		elem = t.emit(flow.Instr{Op: flow.OpLoad, Kind: elemKind}, t.op(flow.OpIndex, container, key))
	}
	args := []flow.Reg{yield}
	if row.Has(model.YieldsKeys) {
		args = append(args, key)
	}
	if row.Has(model.YieldsValues) {
		args = append(args, elem)
	}
	branch(t.emit(flow.Instr{Op: flow.OpCallValue, Results: []flow.Kind{flow.Bool}}, args...), next)

	t.block = &t.Blocks[next]
	t.block.Succs = []flow.Edge{{To: header, Args: []flow.Reg{arith(token.ADD, count, number(1))}}}

	t.block = &t.Blocks[done]
	t.op(flow.OpReturn)
}
