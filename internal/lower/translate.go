package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/source"
)

// A draft is a function's graph before it is pruned.
type draft struct {
	*flow.Func
	regs    flow.Reg
	size    int
	callers []*draft
}

// A translator turns one SSA function into a draft.
type translator struct {
	*lowerer
	*draft
	fn     *ssa.Function
	values map[ssa.Value]flow.Reg
	consts map[flow.Const]flow.Reg
	block  *flow.Block
	pos    token.Pos
	// lastCases is filled in when it is first needed.
	lastCases map[token.Pos][]ast.Expr
}

func (l *lowerer) translate(fn *ssa.Function, name string) {
	if len(fn.Blocks) == 0 {
		return
	}
	at := source.At(l.Fset, fn.Pos())
	t := &translator{
		lowerer: l, fn: fn, values: map[ssa.Value]flow.Reg{}, consts: map[flow.Const]flow.Reg{},
		draft: &draft{Func: &flow.Func{Name: name, File: at.File, Free: len(fn.FreeVars), Results: l.resultKinds(fn.Signature)}},
	}
	for trait, has := range map[flow.FuncTrait]bool{
		flow.Method:      fn.Signature.Recv() != nil,
		flow.Closure:     fn.Parent() != nil,
		flow.LoopBody:    fn.Synthetic == "range-over-func yield",
		flow.Test:        at.InTest(),
		flow.Modelled:    fn.Parent() == nil && l.row(name) != nil && !l.row(name).IsCatchAll(),
		flow.Initializer: fn.Synthetic == "package initializer",
	} {
		if has {
			t.Is |= trait
		}
	}
	for _, p := range fn.Params {
		t.param(p, p.Type())
	}
	if t.Has(flow.Method) && t.Params[0].Kind == flow.Ref {
		t.Params[0].PointsTo = l.pointsTo(fn.Params[0].Type())
	}
	for _, v := range fn.FreeVars {
		t.param(v, deref(v.Type()))
	}
	t.Blocks = make([]flow.Block, len(fn.Blocks))
	for _, b := range fn.DomPreorder() {
		t.block = &t.Blocks[b.Index]
		t.block.Instrs = make([]flow.Instr, 0, len(b.Instrs))
		t.size += len(b.Instrs)
		for _, in := range b.Instrs {
			if in.Pos().IsValid() {
				t.pos = in.Pos()
			}
			if !t.initialisesTest(in) {
				t.instr(in)
			}
		}
	}
	for _, b := range fn.Blocks {
		t.link(b)
	}
	l.drafts = append(l.drafts, t.draft)
	l.byName[name] = t.draft
	for _, closure := range fn.AnonFuncs {
		l.translate(closure, l.ssaName(closure))
	}
}

// initialisesTest reports whether an instruction sets up a variable of a test file, which must wire nothing.
func (t *translator) initialisesTest(in ssa.Instruction) bool {
	switch in.(type) {
	case *ssa.Store, *ssa.MapUpdate, *ssa.Call, *ssa.MakeInterface:
		return t.Has(flow.Initializer) && t.pos.IsValid() && source.Pos{File: t.Fset.File(t.pos).Name()}.InTest()
	}
	return false
}

func (l *lowerer) resultKinds(sig *types.Signature) []flow.Kind {
	var kinds []flow.Kind
	for result := range sig.Results().Variables() {
		kinds = append(kinds, l.kind(result.Type()))
	}
	return kinds
}

func (t *translator) param(v ssa.Value, typ types.Type) {
	t.values[v] = t.newReg()
	t.Params = append(t.Params, flow.Param{Name: v.Name(), Kind: t.kind(typ), Type: t.typeName(typ), Linked: t.isRead(packageOf(typ)) && isLinked(typ)})
}

func (t *translator) newReg() flow.Reg {
	t.regs++
	return t.regs
}

func (t *translator) link(b *ssa.BasicBlock) {
	for _, succ := range b.Succs {
		edge := flow.Edge{To: int32(succ.Index)}
		from := -1
		for _, in := range succ.Instrs {
			phi, ok := in.(*ssa.Phi)
			if !ok {
				break
			}
			for from < 0 || succ.Preds[from] != b {
				from++
			}
			edge.Args = append(edge.Args, t.reg(phi.Edges[from]))
		}
		t.Blocks[b.Index].Succs = append(t.Blocks[b.Index].Succs, edge)
	}
}

// emit appends an instruction and returns its register.
func (t *translator) emit(in flow.Instr, args ...flow.Reg) flow.Reg {
	in.Dst, in.Args = t.newReg(), args
	if (in.Op >= flow.OpCall || in.Op == flow.OpChan) && t.pos.IsValid() {
		at := t.Fset.Position(t.pos)
		in.Line, in.Col = int32(at.Line), int32(at.Column)
	}
	t.block.Instrs = append(t.block.Instrs, in)
	return in.Dst
}

func (t *translator) op(op flow.Op, args ...flow.Reg) flow.Reg {
	return t.emit(flow.Instr{Op: op}, args...)
}

func (t *translator) load(addr flow.Reg, typ types.Type) flow.Reg {
	return t.emit(flow.Instr{Op: flow.OpLoad, Kind: t.kind(typ)}, addr)
}

func (t *translator) regsOf(values ...ssa.Value) []flow.Reg {
	regs := make([]flow.Reg, len(values))
	for i, v := range values {
		regs[i] = t.reg(v)
	}
	return regs
}

func (t *translator) reg(v ssa.Value) flow.Reg {
	switch v := v.(type) {
	case *ssa.Const:
		return t.literal(v)
	case *ssa.Function:
		return t.constant(flow.Const{Form: flow.FuncRef, Text: t.ssaName(v)})
	case *ssa.Global:
		return t.constant(flow.Const{Form: flow.GlobalRef, Kind: t.kind(deref(v.Type())), Text: t.pkgName(v.Pkg.Pkg) + "." + v.Name()})
	}
	return t.values[v]
}

func (t *translator) literal(c *ssa.Const) flow.Reg {
	known := flow.Const{Form: flow.Literal, Kind: t.kind(c.Type())}
	switch {
	case c.Value == nil:
		known.Form = flow.Zero
	case known.Kind == flow.Text:
		known.Text = constant.StringVal(c.Value)
		known.Text = known.Text[:min(len(known.Text), longestText)]
	case known.Kind == flow.Bool:
		if constant.BoolVal(c.Value) {
			known.Int = 1
		}
	case known.Kind == flow.Int || known.Kind == flow.Duration:
		known.Int, _ = constant.Int64Val(constant.ToInt(c.Value))
	default:
		return 0
	}
	return t.constant(known)
}

// longestText keeps embedded documents out of the graphs; keys and lock scripts are far shorter.
const longestText = 1024

func (t *translator) constant(c flow.Const) flow.Reg {
	reg, seen := t.consts[c]
	if !seen {
		t.Consts = append(t.Consts, c)
		reg = flow.Reg(-len(t.Consts))
		t.consts[c] = reg
	}
	return reg
}

func (t *translator) instr(in ssa.Instruction) {
	switch in := in.(type) {
	case *ssa.Store:
		t.store(in)
	case *ssa.MapUpdate:
		addr := t.emit(flow.Instr{Op: flow.OpIndex, Flags: flow.Element}, t.reg(in.Map), t.reg(in.Key))
		name, _ := t.location(in.Map)
		t.emit(flow.Instr{Op: flow.OpStore, Kind: t.kind(in.Value.Type()), Name: name}, addr, t.reg(in.Value))
		if kind := t.kind(in.Key.Type()); kind.Carries() { // a set
			if kind != flow.Interface {
				name = ""
			}
			t.emit(flow.Instr{Op: flow.OpStore, Kind: kind, Name: name}, 0, t.reg(in.Key))
		}
	case *ssa.Send:
		t.op(flow.OpSend, t.reg(in.Chan), t.reg(in.X))
	case *ssa.Go:
		t.call(&in.Call, flow.Go)
	case *ssa.Defer:
		if in.DeferStack != nil && t.Has(flow.LoopBody) {
			t.call(&in.Call, flow.Defer|flow.DeferOuter)
		} else {
			t.call(&in.Call, flow.Defer)
		}
	case *ssa.RunDefers:
		t.op(flow.OpRunDefers)
	case *ssa.If:
		if in.Cond.Pos().IsValid() {
			t.pos = in.Cond.Pos()
		}
		t.op(flow.OpBranch, t.reg(in.Cond))
	case *ssa.Return:
		if syntax := t.fn.Syntax(); syntax != nil && !in.Pos().IsValid() {
			t.pos = syntax.End() - 1
		}
		t.op(flow.OpReturn, t.regsOf(in.Results...)...)
	case ssa.Value:
		t.values[in] = t.value(in)
	}
}

func (t *translator) store(in *ssa.Store) {
	if index, ok := in.Addr.(*ssa.IndexAddr); ok && listElements(index.X) != nil {
		return
	}
	if field, ok := in.Addr.(*ssa.FieldAddr); ok && t.field(field.X.Type(), field.Field).Op != flow.OpField {
		return
	}
	name, flags := t.location(in.Addr)
	t.emit(flow.Instr{Op: flow.OpStore, Kind: t.kind(in.Val.Type()), Name: name, Flags: flags}, t.reg(in.Addr), t.reg(in.Val))
}

// location names the field or package variable that an address or a container belongs to.
func (t *translator) location(v ssa.Value) (string, flow.Flag) {
	switch v := v.(type) {
	case *ssa.Global:
		return t.Const(t.reg(v)).Text, flow.Setting
	case *ssa.FieldAddr:
		field := t.field(v.X.Type(), v.Field)
		if field.Has(flow.Inner) {
			if outer, flags := t.location(v.X); outer != "" {
				return outer, flags | flow.Inner
			}
		}
		return field.Name, field.Flags & flow.Setting
	case *ssa.IndexAddr:
		name, flags := t.location(v.X)
		if _, ok := v.X.(*ssa.Global); ok {
			return name, flags
		}
		return name, 0
	case *ssa.Lookup:
		return t.location(v.X)
	case *ssa.UnOp:
		if kind := t.kind(v.Type()); v.Op == token.MUL && kind.Carries() {
			switch v.Type().Underlying().(type) {
			case *types.Map, *types.Slice:
				return t.location(v.X)
			}
		}
	}
	return "", 0
}
