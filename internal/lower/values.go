package lower

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

// longestList bounds the slices whose elements are followed one by one.
const longestList = 256

func (t *translator) value(v ssa.Value) flow.Reg {
	switch v := v.(type) {
	case *ssa.Phi:
		t.block.Params = append(t.block.Params, t.newReg())
		return t.regs
	case *ssa.Alloc:
		if listElements(v) != nil {
			return 0
		}
		elem := deref(v.Type())
		return t.emit(flow.Instr{Op: flow.OpAlloc, Name: v.Comment, Kind: t.kind(elem), Type: t.typeName(elem)})
	case *ssa.MakeMap:
		return t.emit(flow.Instr{Op: flow.OpAlloc, Flags: flow.Element})
	case *ssa.MakeChan:
		return t.op(flow.OpChan, t.reg(v.Size))
	case *ssa.MakeSlice:
		return t.blankList(v.Len)
	case *ssa.Slice:
		return t.slice(v)
	case *ssa.FieldAddr:
		return t.emit(t.field(v.X.Type(), v.Field), t.reg(v.X))
	case *ssa.Field:
		return t.loadField(t.field(v.X.Type(), v.Field), t.reg(v.X))
	case *ssa.IndexAddr:
		if listElements(v.X) != nil {
			return 0
		}
		return t.op(flow.OpIndex, t.reg(v.X), t.reg(v.Index))
	case *ssa.Index:
		return t.load(t.op(flow.OpIndex, t.reg(v.X), t.reg(v.Index)), v.Type())
	case *ssa.Lookup:
		return t.lookup(v)
	case *ssa.Range:
		return t.reg(v.X)
	case *ssa.Next:
		if v.IsString {
			return t.op(flow.OpUnknown)
		}
		return t.emit(flow.Instr{Op: flow.OpNext, Kind: t.kind(v.Type().(*types.Tuple).At(2).Type())}, t.reg(v.Iter))
	case *ssa.Extract:
		return t.emit(flow.Instr{Op: flow.OpExtract, Int: int64(v.Index), Kind: t.kind(v.Type())}, t.reg(v.Tuple))
	case *ssa.UnOp:
		return t.unary(v)
	case *ssa.BinOp:
		return t.binary(v)
	case *ssa.ChangeType:
		return t.reg(v.X)
	case *ssa.ChangeInterface:
		return t.reg(v.X)
	case *ssa.Convert:
		if from, to := t.kind(v.X.Type()), t.kind(v.Type()); from == flow.Int && to == flow.Text {
			return t.op(flow.OpUnknown, t.reg(v.X))
		}
		return t.reg(v.X)
	case *ssa.MakeInterface:
		return t.box(v.X, v.Type())
	case *ssa.TypeAssert:
		return t.assert(v)
	case *ssa.MakeClosure:
		return t.closure(v)
	case *ssa.Select:
		return t.selection(v)
	case *ssa.Call:
		return t.call(&v.Call, 0)
	}
	return t.op(flow.OpUnknown)
}

func (t *translator) loadField(field flow.Instr, owner flow.Reg) flow.Reg {
	addr := t.emit(field, owner)
	if field.Op != flow.OpField {
		return addr
	}
	return t.emit(flow.Instr{Op: flow.OpLoad, Kind: field.Kind}, addr)
}

func (t *translator) unary(v *ssa.UnOp) flow.Reg {
	switch v.Op {
	case token.MUL:
		if field, ok := v.X.(*ssa.FieldAddr); ok && t.field(field.X.Type(), field.Field).Op != flow.OpField {
			return t.reg(field)
		}
		return t.load(t.reg(v.X), v.Type())
	case token.NOT:
		return t.op(flow.OpNot, t.reg(v.X))
	case token.ARROW:
		return t.op(flow.OpRecv, t.reg(v.X))
	}
	return t.op(flow.OpUnknown, t.reg(v.X))
}

func (t *translator) binary(v *ssa.BinOp) flow.Reg {
	x, y, kind := t.reg(v.X), t.reg(v.Y), t.kind(v.X.Type())
	less := func(a, b flow.Reg) flow.Reg {
		if a > 0 && b > 0 && !isCounter(v.X) {
			t.Is |= flow.Orders
		}
		return t.emit(flow.Instr{Op: flow.OpLess, Kind: kind}, a, b)
	}
	switch v.Op {
	case token.EQL:
		return t.emit(flow.Instr{Op: flow.OpEqual, Kind: kind}, x, y)
	case token.NEQ:
		return t.op(flow.OpNot, t.emit(flow.Instr{Op: flow.OpEqual, Kind: kind}, x, y))
	case token.LSS:
		return less(x, y)
	case token.GTR:
		return less(y, x)
	case token.GEQ:
		return t.op(flow.OpNot, less(x, y))
	case token.LEQ:
		return t.op(flow.OpNot, less(y, x))
	}
	if kind == flow.Text {
		return t.op(flow.OpConcat, x, y)
	}
	return t.emit(flow.Instr{Op: flow.OpArith, Kind: kind, Int: int64(v.Op)}, x, y)
}

func isCounter(v ssa.Value) bool {
	if sum, ok := v.(*ssa.BinOp); ok {
		v = sum.X
	}
	_, ok := v.(*ssa.Phi)
	return ok
}

func (t *translator) lookup(v *ssa.Lookup) flow.Reg {
	m, ok := v.X.Type().Underlying().(*types.Map)
	if !ok {
		return t.op(flow.OpUnknown)
	}
	addr := t.emit(flow.Instr{Op: flow.OpIndex, Flags: flow.Element}, t.reg(v.X), t.reg(v.Index))
	elem := t.load(addr, m.Elem())
	if !v.CommaOk {
		return elem
	}
	return t.op(flow.OpList, elem, t.op(flow.OpHas, addr))
}

// listElements returns the elements of the array behind a slice literal or a variadic call, or nil.
func listElements(v ssa.Value) []ssa.Value {
	alloc, ok := v.(*ssa.Alloc)
	if !ok || alloc.Comment != "varargs" && alloc.Comment != "slicelit" {
		return nil
	}
	length := deref(alloc.Type()).Underlying().(*types.Array).Len()
	if length > longestList {
		return nil
	}
	elements := make([]ssa.Value, length)
	for _, use := range *alloc.Referrers() {
		index, ok := use.(*ssa.IndexAddr)
		if !ok {
			continue
		}
		uses := *index.Referrers()
		if len(uses) != 1 {
			return nil
		}
		store, ok := uses[0].(*ssa.Store)
		if !ok {
			return nil
		}
		elements[index.Index.(*ssa.Const).Int64()] = store.Val
	}
	return elements
}

func (t *translator) slice(v *ssa.Slice) flow.Reg {
	if elements := listElements(v.X); elements != nil {
		return t.op(flow.OpList, t.regsOf(elements...)...)
	}
	if alloc, ok := v.X.(*ssa.Alloc); ok && alloc.Comment == "makeslice" {
		return t.blankList(v.High)
	}
	if v.Low == nil && v.High == nil {
		return t.reg(v.X)
	}
	args := []flow.Reg{t.reg(v.X)}
	for _, bound := range []ssa.Value{v.Low, v.High} {
		if bound != nil {
			args = append(args, t.reg(bound))
		}
	}
	return t.emit(flow.Instr{Op: flow.OpUnknown, Name: "slice"}, args...)
}

func (t *translator) blankList(length ssa.Value) flow.Reg {
	if n, ok := length.(*ssa.Const); ok && n.Value != nil && n.Int64() <= longestList {
		return t.op(flow.OpList, make([]flow.Reg, n.Int64())...)
	}
	return t.emit(flow.Instr{Op: flow.OpAlloc, Flags: flow.Element})
}

func (t *translator) box(v ssa.Value, iface types.Type) flow.Reg {
	in := flow.Instr{Op: flow.OpBox, Type: t.typeName(v.Type()), Kind: t.kind(v.Type())}
	if t.kind(iface) == flow.Error {
		in.Kind = flow.Error
	} else if methods, ok := iface.Underlying().(*types.Interface); ok && methods.NumMethods() > 0 {
		t.convert(v.Type(), iface, methods)
		in.Name = t.firstMethod(v.Type(), model.CalledByLibrary(t.typeName(iface))...)
	} else {
		in.Flags |= flow.AnyType
		in.Name = t.firstMethod(v.Type(), model.CalledByLibrary("")...)
	}
	return t.emit(in, t.reg(v))
}

// firstMethod returns the first of the named methods that a type has, if its body is read.
func (t *translator) firstMethod(typ types.Type, names ...string) string {
	if !t.isRead(packageOf(typ)) {
		return ""
	}
	for _, name := range names {
		obj, path, _ := types.LookupFieldOrMethod(typ, false, nil, name)
		if method, ok := obj.(*types.Func); ok && len(path) == 1 {
			return t.funcName(method)
		}
	}
	return ""
}

// convert records that typ serves as iface, and how it comes by the methods that it does not declare.
func (t *translator) convert(typ, iface types.Type, methods *types.Interface) {
	conversion := flow.Conversion{Iface: t.typeName(iface), Type: t.typeName(typ)}
	if t.conversions[conversion] {
		return
	}
	if !t.Has(flow.Test) {
		t.conversions[conversion] = true
		t.unit.Conversions = append(t.unit.Conversions, conversion)
	}
	for wanted := range methods.Methods() {
		name := conversion.Type + "." + wanted.Name()
		obj, path, _ := types.LookupFieldOrMethod(typ, true, wanted.Pkg(), wanted.Name())
		method, ok := obj.(*types.Func)
		if !ok || len(path) == 1 || t.promoted[name] {
			continue
		}
		promotion := flow.Promotion{Method: name, Target: t.funcName(method)}
		owner := typ
		for _, index := range path[:len(path)-1] {
			promotion.Path = append(promotion.Path, t.field(owner, index))
			owner = deref(owner).Underlying().(*types.Struct).Field(index).Type()
		}
		if types.IsInterface(owner) {
			promotion.Iface = t.typeName(owner)
		}
		if t.isRead(method.Pkg()) || promotion.Iface != "" || t.row(promotion.Target) != nil {
			t.promoted[name] = true
			t.unit.Promoted = append(t.unit.Promoted, promotion)
		}
	}
}

func (t *translator) assert(v *ssa.TypeAssert) flow.Reg {
	in := flow.Instr{Op: flow.OpAssert, Type: t.typeName(v.AssertedType)}
	if types.IsInterface(v.AssertedType) {
		in.Flags |= flow.AnyType
	}
	pair := t.emit(in, t.reg(v.X))
	if v.CommaOk {
		return pair
	}
	return t.op(flow.OpExtract, pair)
}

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
	case "min", "max":
		t.Is |= flow.Orders
		return t.emit(flow.Instr{Op: flow.OpUnknown, Name: name}, args...)
	}
	return t.op(flow.OpUnknown)
}
