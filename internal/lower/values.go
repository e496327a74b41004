package lower

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lockvet/lockvet/internal/flow"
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
	if t.isLastOfAll(v) {
		return t.constant(flow.Const{Form: flow.Literal, Kind: flow.Bool, Int: 1})
	}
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
