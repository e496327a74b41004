package interp

import (
	"go/token"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// read returns the value of a register or a constant, or nil if it is not known.
func (r *run) read(s *state, f *frame, reg flow.Reg) *value.Value {
	if reg < 0 {
		return r.constant(f.fn.Const(reg))
	}
	return s.get(reg)
}

func (r *run) constant(c flow.Const) *value.Value {
	switch {
	case c.Form == flow.Zero:
		return r.Nil
	case c.Form == flow.FuncRef:
		return r.Make(value.Term{Form: value.Closure, Name: c.Text, A: r.Empty})
	case c.Form == flow.GlobalRef:
		return r.Make(value.Term{Form: value.Global, Name: c.Text})
	case c.Kind == flow.Text:
		return r.Text(c.Text)
	case c.Kind == flow.Bool:
		return r.Bool(c.Int == 1)
	case c.Kind == flow.Duration:
		return r.Make(value.Term{Form: value.Duration, N: c.Int})
	}
	return r.Int(c.Int)
}

func (r *run) operand(s *state, at site, i int) *value.Value {
	if v := r.read(s, at.frame, at.in.Args[i]); v != nil {
		return v
	}
	return r.Make(value.Term{Form: value.Part, N: int64(i), A: r.unknown(at, nil)})
}

func (r *run) operands(s *state, at site) []*value.Value {
	values := make([]*value.Value, len(at.in.Args))
	for i := range values {
		values[i] = r.operand(s, at, i)
	}
	return values
}

// unknown returns the value that this execution of an instruction makes from some inputs.
func (r *run) unknown(at site, inputs *value.Value) *value.Value {
	return r.Make(value.Term{Form: value.Unknown, N: r.here(at), A: inputs})
}

func (r *run) part(whole *value.Value, index int, kind flow.Kind) *value.Value {
	part := r.Make(value.Term{Form: value.Part, N: int64(index), A: whole})
	part.Kind = kind
	return part
}

func (r *run) field(owner *value.Value, in *flow.Instr) *value.Value {
	term := value.Term{Form: value.Field, Name: in.Name, A: owner}
	if len(r.aliases) > 0 && r.aliases[term] != nil {
		if in.Kind.Composite() {
			return r.aliases[term]
		}
		return r.Of(value.Cell, r.aliases[term])
	}
	addr := r.Make(term)
	if addr.In == nil || in.Op == flow.OpField && in.Type != "" {
		addr.In, addr.Kind = in, in.Kind
	}
	return addr
}

// loadField reads a field that a row names.
func (r *run) loadField(s *state, owner *value.Value, name string, kind flow.Kind) *value.Value {
	return r.load(s, r.field(owner, &flow.Instr{Op: flow.OpField, Name: name, Kind: kind}), kind)
}

// evaluate executes an instruction that neither forks nor ends the path.
func (r *run) evaluate(s *state, at site) *value.Value {
	in := at.in
	arg := func(i int) *value.Value { return r.operand(s, at, i) }
	made := func(term value.Term) *value.Value {
		v := r.Make(term)
		v.In, v.Kind = in, in.Kind
		return v
	}
	switch in.Op {
	case flow.OpAlloc:
		variable := made(value.Term{Form: value.Alloc, N: r.here(at), Name: at.fn.Name})
		r.note(s, noteMade, variable, r.True)
		return variable
	case flow.OpChan:
		ch := made(value.Term{Form: value.Chan, N: r.here(at), Name: at.fn.Name, A: arg(0)})
		r.note(s, noteEnlisted, ch, r.True)
		return ch
	case flow.OpField:
		return r.field(arg(0), in)
	case flow.OpIndex:
		return r.index(s, arg(0), arg(1), in)
	case flow.OpLoad:
		return r.load(s, arg(0), in.Kind)
	case flow.OpStore:
		r.store(s, at, arg(0), arg(1), in.Kind)
		return r.Nil
	case flow.OpHas:
		return r.has(s, arg(0))
	case flow.OpNext:
		return r.next(s, at, arg(0))
	case flow.OpExtract:
		if parts := arg(0).Elements(); int(in.Int) < len(parts) {
			return parts[in.Int]
		}
		return r.part(r.unknown(at, nil), int(in.Int), in.Kind)
	case flow.OpList:
		return r.List(r.operands(s, at)...)
	case flow.OpAppend:
		return r.appended(s, at, arg(0), arg(1))
	case flow.OpLen:
		return r.Len(arg(0))
	case flow.OpConcat:
		return r.Concat(arg(0), arg(1))
	case flow.OpArith:
		return r.Arith(token.Token(in.Int), r.number(s, arg(0)), arg(1), in.Kind)
	case flow.OpNot:
		return r.Not(arg(0))
	case flow.OpEqual:
		return r.equal(arg(0), arg(1), in.Kind)
	case flow.OpLess:
		return r.Less(arg(0), arg(1))
	case flow.OpBox:
		term := value.Term{Form: value.Box, Name: in.Type, A: arg(0)}
		if in.Has(flow.AnyType) {
			term.N = 1
		}
		return made(term)
	case flow.OpAssert:
		return r.assert(s, in, arg(0))
	case flow.OpClosure:
		return made(value.Term{Form: value.Closure, Name: in.Name, A: r.List(r.operands(s, at)...)})
	}
	if in.Name == "slice" && !r.significant(arg(0)) {
		return r.Make(value.Term{Form: value.Result, Name: in.Name, A: r.List(r.operands(s, at)...)})
	}
	return r.unknown(at, r.List(r.operands(s, at)...))
}

// madeHere names an error that errors.New or the like has just made, and which is therefore no sentinel.
const madeHere = "new"

func (r *run) equal(a, b *value.Value, kind flow.Kind) *value.Value {
	for _, pair := range [][2]*value.Value{{a, b}, {b, a}} {
		if err, sentinel := pair[0], pair[1]; err.Form == value.Failure && sentinel.IsSentinel() && err.Name == madeHere {
			return r.False
		}
	}
	cond := r.Equal(a, b)
	if cond.Form == value.Equal && kind == flow.Error {
		cond.Kind = kind
	}
	return cond
}

// longestList bounds the lists that are followed element by element.
const longestList = 256

func (r *run) appended(s *state, at site, list, more *value.Value) *value.Value {
	if list.Form == value.Nil {
		list = r.Empty
	}
	elements := r.elements(s, more)
	switch {
	case more.Form == value.Nil || more == r.Empty:
		return list
	case list.Form == value.List && more.Form == value.List && list.N+more.N <= longestList:
		return r.Append(list, elements...)
	case more.Form == value.List:
		return r.Make(value.Term{Form: value.Some, A: elements[len(elements)-1], B: list, N: r.here(at)})
	case list == r.Empty:
		return more
	}
	joined := r.unknown(at, r.List(list, more))
	joined.Kind = flow.Ref
	return joined
}

// elements returns what a known list holds now.
func (r *run) elements(s *state, list *value.Value) []*value.Value {
	if list.Form == value.Sorted {
		list = list.A
	}
	elements := list.Elements()
	for i := range elements {
		if stored := s.env.Get(r.Find(value.Term{Form: value.Index, A: list, B: r.Int(int64(i))})); stored != nil {
			elements[i] = stored
		}
	}
	return elements
}

// next gives the (ok, key, element) of a range over a map.
func (r *run) next(s *state, at site, m *value.Value) *value.Value {
	step := r.unknown(at, nil)
	more := r.part(step, 0, flow.Bool)
	if at.loop != nil && at.loop.round == 0 {
		more = r.Less(r.Int(0), r.Len(m))
	}
	key := r.Make(value.Term{Form: value.MapKey, N: step.N, A: m})
	// A map of this run's own handles gives them one by one.
	if handles := slices.DeleteFunc(slices.Clone(m.Cells), func(cell *value.Value) bool {
		return s.env.Get(cell) == nil || !s.env.Get(cell).Unbox().Is(value.Lock, value.Unlock, value.Closure, value.Alloc)
	}); len(handles) > 0 && len(s.holds) > 0 && at.loop != nil && r.isPrivate(s, m) {
		at.loop.counted, at.loop.listed = true, true
		return r.List(r.Bool(at.loop.round < len(handles)), key, s.env.Get(handles[min(at.loop.round, len(handles)-1)]))
	}
	return r.List(more, key, r.load(s, r.index(s, m, key, &mapElement), at.in.Kind))
}

var mapElement = flow.Instr{Op: flow.OpIndex, Flags: flow.Element}

func (r *run) assert(s *state, in *flow.Instr, v *value.Value) *value.Value {
	toInterface := in.Has(flow.AnyType)
	switch {
	case v.Form == value.Nil, v.Form == value.Box && !toInterface && v.Name != in.Type:
		return r.List(r.Nil, r.False)
	case v.Form == value.Box && !toInterface:
		return r.List(v.A, r.True)
	case toInterface && (v.Is(value.Tx, value.Derived) || v.Form == value.Box && (r.resource(s, v).Form == value.Tx && v.N == 1 ||
		slices.Contains(r.Program.Types(in.Type), v.Name))):
		return r.List(v, r.True)
	}
	is := r.Make(value.Term{Form: value.Result, Name: in.Type, A: v})
	is.Kind = flow.Bool
	return r.List(v, is)
}
