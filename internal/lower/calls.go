package lower

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

func (t *translator) closure(v *ssa.MakeClosure) flow.Reg {
	fn := v.Fn.(*ssa.Function)
	in := flow.Instr{Op: flow.OpClosure, Name: t.ssaName(fn)}
	if strings.HasSuffix(fn.Name(), "$bound") {
		in.Flags |= flow.Receiver
		if recv := v.Bindings[0].Type(); types.IsInterface(recv) {
			in.Type = t.typeName(recv)
		}
	}
	return t.emit(in, t.regsOf(v.Bindings...)...)
}

func (t *translator) selection(v *ssa.Select) flow.Reg {
	in := flow.Instr{Op: flow.OpSelect}
	if v.Blocking {
		in.Flags |= flow.Blocking
	}
	var channels, sent []flow.Reg
	for _, state := range v.States {
		channels = append(channels, t.reg(state.Chan))
		if state.Dir == types.SendOnly {
			in.Name += "s"
			sent = append(sent, t.reg(state.Send))
		} else {
			in.Name += "r"
		}
	}
	return t.emit(in, append(channels, sent...)...)
}

func (t *translator) call(c *ssa.CallCommon, flags flow.Flag) flow.Reg {
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		return t.builtin(builtin.Name(), c, flags)
	}
	sig := c.Signature()
	in := flow.Instr{Flags: flags, Results: t.resultKinds(sig)}
	for i := sig.Params().Len() - 1; i >= 0; i-- {
		if t.kind(sig.Params().At(i).Type()) == flow.Context {
			in.ContextArg = uint8(i + 1)
		}
	}
	args := t.regsOf(c.Args...)
	var pkg *types.Package
	switch callee, static := c.Value.(*ssa.Function); {
	case c.IsInvoke():
		in.Op, in.Name, in.Type, pkg = flow.OpInvoke, t.funcName(c.Method), t.typeName(c.Value.Type()), c.Method.Pkg()
		in.Flags |= flow.Receiver | flow.Volatile
		if pkg == nil || pkg.Path() == "context" || pkg.Path() == "reflect" || model.Observes(pkg.Path()) {
			in.Flags |= flow.Quiet
		}
		if declared := packageOf(c.Value.Type()); declared != nil && (!t.isRead(declared) || model.DeclaresCommonInterfaces(declared.Path())) {
			in.Flags |= flow.Foreign
		}
		args = append([]flow.Reg{t.reg(c.Value)}, args...)
	case static:
		in.Op, in.Name = flow.OpCall, t.ssaName(callee)
		if sig.Recv() != nil {
			in.Flags |= flow.Receiver
		}
		if obj := callee.Object(); obj != nil && obj.Pkg() != nil && !t.isRead(obj.Pkg()) {
			in.Flags |= foreignFlags(obj.Pkg().Path())
		}
		t.boxTypeArguments(callee, c.Args, args)
	default:
		in.Op = flow.OpCallValue
		in.Flags |= flow.Volatile
		args = append([]flow.Reg{t.iterator(c.Value)}, args...)
	}
	return t.emit(in, args...)
}

func foreignFlags(path string) flow.Flag {
	flags := flow.Foreign
	if !model.MayWork(path) {
		flags |= flow.Quiet
	}
	if model.IsVolatile(path) || model.MayWork(path) {
		flags |= flow.Volatile
	}
	return flags
}

// boxTypeArguments lets a generic body call methods on its arguments as it would on interface values.
func (t *translator) boxTypeArguments(callee *ssa.Function, values []ssa.Value, args []flow.Reg) {
	origin := callee.Origin()
	if origin == nil {
		return
	}
	params := origin.Signature.Params()
	skip := len(values) - params.Len()
	for i := range params.Len() {
		param, ok := params.At(i).Type().(*types.TypeParam)
		if ok && t.kind(param) == flow.Interface && !types.IsInterface(values[skip+i].Type()) {
			args[skip+i] = t.box(values[skip+i], param.Constraint())
		}
	}
}

func (t *translator) builtin(name string, c *ssa.CallCommon, flags flow.Flag) flow.Reg {
	args := t.regsOf(c.Args...)
	switch name {
	case "append":
		return t.op(flow.OpAppend, args...)
	case "len":
		return t.op(flow.OpLen, args...)
	case "close":
		return t.emit(flow.Instr{Op: flow.OpClose, Flags: flags}, args...)
	case "recover":
		return t.constant(flow.Const{})
	case "ssa:wrapnilchk":
		return args[0]
	case "cap":
		return t.op(flow.OpUnknown, args...)
	case "min", "max":
		t.Is |= flow.Orders
		return t.emit(flow.Instr{Op: flow.OpUnknown, Name: name}, args...)
	}
	return t.op(flow.OpUnknown)
}
