package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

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
