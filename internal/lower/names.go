package lower

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

// A namer gives functions, types and fields the names and kinds that they have in event graphs.
type namer struct {
	own      *types.Package
	reads    func(path string) bool
	packages map[*types.Package]string
	funcs    map[*types.Func]string
	types    map[types.Type]string
	kinds    map[types.Type]flow.Kind
	fields   map[fieldKey]flow.Instr
}

type fieldKey struct {
	owner types.Type
	index int
}

func newNamer(own *types.Package, reads func(string) bool) *namer {
	return &namer{
		own, reads, map[*types.Package]string{}, map[*types.Func]string{},
		map[types.Type]string{}, map[types.Type]flow.Kind{}, map[fieldKey]flow.Instr{},
	}
}

func (n *namer) isRead(pkg *types.Package) bool {
	return pkg != nil && (pkg == n.own || n.reads(pkg.Path()))
}

func (n *namer) pkgName(pkg *types.Package) string {
	if pkg == nil {
		return ""
	}
	name, seen := n.packages[pkg]
	if !seen {
		name = pkg.Path()
		if model.InResourceLibrary(name) {
			name = model.Name(name)
		} else if isEntClient(pkg) {
			name = model.EntClient
		}
		n.packages[pkg] = name
	}
	return name
}

// isEntClient knows ent's generated package by its declarations, since each project chooses its path.
func isEntClient(pkg *types.Package) bool {
	value, ok := pkg.Scope().Lookup("Mutation").(*types.TypeName)
	if !ok || pkg.Scope().Lookup("NewTxContext") == nil {
		return false
	}
	named, ok := types.Unalias(value.Type()).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == model.Ent
}

func (n *namer) funcName(fn *types.Func) string {
	fn = fn.Origin()
	name, seen := n.funcs[fn]
	if !seen {
		name = n.pkgName(fn.Pkg())
		if recv := fn.Signature().Recv(); recv != nil {
			name = n.typeName(recv.Type())
		}
		name += "." + fn.Name()
		n.funcs[fn] = name
	}
	return name
}

func (n *namer) ssaName(fn *ssa.Function) string {
	if origin := fn.Origin(); origin != nil {
		fn = origin
	}
	if parent := fn.Parent(); parent != nil {
		return n.ssaName(parent) + fn.Name()[strings.LastIndexByte(fn.Name(), '$'):]
	}
	if obj, ok := fn.Object().(*types.Func); ok && !strings.HasPrefix(fn.Name(), "init#") {
		return n.funcName(obj)
	}
	return n.pkgName(fn.Pkg.Pkg) + "." + fn.Name()
}

func deref(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return types.Unalias(pointer.Elem())
	}
	return types.Unalias(t)
}

// typeName names a type, or what it points to, without type arguments.
func (n *namer) typeName(t types.Type) string {
	t = deref(t)
	name, seen := n.types[t]
	if seen {
		return name
	}
	switch t := t.(type) {
	case *types.Named:
		name = t.Obj().Name()
		if pkg := t.Obj().Pkg(); pkg != nil {
			name = n.pkgName(pkg) + "." + name
		}
	case *types.Basic:
		name = t.Name()
	case *types.Struct, *types.Interface:
		name = "struct" + strconv.FormatUint(uint64(flow.Hash(types.TypeString(t, n.pkgName))), 36)
	case *types.TypeParam:
		name = n.typeName(t.Constraint())
	}
	n.types[t] = name
	return name
}

func packageOf(t types.Type) *types.Package {
	if named, ok := deref(t).(*types.Named); ok {
		return named.Obj().Pkg()
	}
	return nil
}

func (n *namer) kind(t types.Type) flow.Kind {
	t = types.Unalias(t)
	kind, seen := n.kinds[t]
	if !seen {
		n.kinds[t] = flow.Data // what a recursive type is to itself
		kind = n.classify(t)
		n.kinds[t] = kind
	}
	return kind
}

func (n *namer) classify(t types.Type) flow.Kind {
	if _, ok := t.(*types.Named); ok {
		switch n.typeName(t) {
		case "error":
			return flow.Error
		case "context.Context":
			return flow.Context
		case "time.Duration":
			return flow.Duration
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch info := u.Info(); {
		case info&types.IsBoolean != 0:
			return flow.Bool
		case info&types.IsInteger != 0:
			return flow.Int
		case info&types.IsString != 0:
			return flow.Text
		}
	case *types.Signature:
		return flow.Function
	case *types.Chan:
		return flow.Chan
	case *types.Interface:
		if u.NumMethods() > 0 {
			return flow.Interface
		}
		if _, isParam := t.(*types.TypeParam); isParam && u.Empty() { // it may stand for a handle
			return flow.Ref
		}
	case *types.Struct, *types.Array:
		if n.carries(t, map[types.Type]bool{}) {
			return flow.Object
		}
		return flow.Record
	case *types.Slice:
		if n.kind(u.Elem()) == flow.Text || n.carries(t, map[types.Type]bool{}) {
			return flow.Ref
		}
	case *types.Pointer, *types.Map:
		if n.carries(t, map[types.Type]bool{}) {
			return flow.Ref
		}
	}
	return flow.Data
}

// carries reports whether a value of type t can lead to a lock, a transaction, a channel or code.
func (n *namer) carries(t types.Type, seen map[types.Type]bool) bool {
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok {
		name, pkg := n.typeName(t), named.Obj().Pkg()
		switch kind := n.kinds[t]; {
		case pkg == nil || seen[named.Origin()] || kind == flow.Record:
			return false
		case kind == flow.Object || model.IsLocalLock(name) || model.IsWaitable(name):
			return true
		case !n.isRead(pkg):
			if _, isStruct := t.Underlying().(*types.Struct); isStruct {
				return model.IsHandle(name)
			}
		}
		seen[named.Origin()] = true
	}
	switch u := t.Underlying().(type) {
	case *types.Signature, *types.Chan:
		return true
	case *types.Interface:
		return u.NumMethods() > 0 && n.typeName(t) != "error"
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return n.carries(f.Type(), seen) })
	case interface{ Elem() types.Type }:
		return n.carries(u.Elem(), seen)
	}
	return false
}

// field returns the instruction, without operands, that selects a field of owner.
// Its Op is OpLoad for a part of a library's handle that stands for the whole.
func (n *namer) field(owner types.Type, index int) flow.Instr {
	owner = deref(owner)
	in, seen := n.fields[fieldKey{owner, index}]
	if seen {
		return in
	}
	fields, ok := owner.Underlying().(*types.Struct)
	if !ok {
		return flow.Instr{Op: flow.OpUnknown}
	}
	field, ownerName, pkg := fields.Field(index), n.typeName(owner), packageOf(owner)
	in = flow.Instr{Op: flow.OpField, Name: ownerName + "." + field.Name(), Kind: n.kind(field.Type()), Type: n.typeName(field.Type())}
	switch container := field.Type().Underlying().(type) {
	case *types.Slice:
		in.Type, in.Flags = n.typeName(container.Elem()), flow.Element
	case *types.Map:
		if in.Type, in.Flags = n.typeName(container.Elem()), flow.Element; !n.kind(container.Elem()).Carries() {
			in.Type = n.typeName(container.Key())
		}
	}
	if pkg != nil && pkg != n.own && model.IsResourceLibrary(n.pkgName(pkg)) &&
		(field.Embedded() || ownerName == model.EntClient+".Client" || ownerName == model.EntClient+".Tx") {
		in = flow.Instr{Op: flow.OpLoad, Kind: flow.Object}
	}
	if !field.Exported() {
		in.Flags |= flow.Unexported
	}
	if !field.Exported() || n.kind(owner) == flow.Object {
		in.Flags |= flow.Setting
	}
	if in.Name == model.CondLock || n.isLockType(owner) {
		in.Flags |= flow.Inner
	}
	n.fields[fieldKey{owner, index}] = in
	return in
}

// isLockType reports whether t is a mutex, or exists only to wrap one.
func (n *namer) isLockType(t types.Type) bool {
	name := n.typeName(t)
	if model.IsLocalLock(name) {
		return true
	}
	named, isNamed := types.Unalias(t).(*types.Named)
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isNamed || !isStruct {
		return false
	}
	if name = strings.ToLower(flow.Last(name)); !strings.HasSuffix(name, "mutex") && (fields.NumFields() != 1 || !strings.Contains(name, "lock")) {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(named, true, nil, "Unlock")
	return method != nil
}

// pointsTo names the types of its own package that the fields of a struct point to.
func (n *namer) pointsTo(t types.Type) (names []string) {
	if fields, ok := deref(t).Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if _, isPointer := field.Type().(*types.Pointer); isPointer && packageOf(field.Type()) == n.own && n.kind(field.Type()) == flow.Ref {
				names = append(names, n.typeName(field.Type()))
			}
		}
	}
	return names
}

// isLinked reports whether a struct has a field that holds values of the struct's own type.
func isLinked(t types.Type) bool {
	self := deref(t)
	fields, ok := self.Underlying().(*types.Struct)
	if !ok {
		return false
	}
	for field := range fields.Fields() {
		inner := field.Type()
		for {
			if m, ok := inner.(*types.Map); ok && types.Identical(deref(m.Key()), self) {
				return true
			}
			container, ok := inner.(interface{ Elem() types.Type })
			if !ok {
				break
			}
			inner = container.Elem()
		}
		if types.Identical(inner, self) {
			return true
		}
	}
	return false
}
