package value

import (
	"go/token"

	"github.com/lockvet/lockvet/internal/flow"
)

// Not returns the negation of a condition.
func (t *Table) Not(v *Value) *Value {
	switch v.Form {
	case Bool:
		return t.Bool(v.N == 0)
	case Not:
		return v.A
	}
	return t.Of(Not, v)
}

// IsSentinel reports whether v is the value of a package's error variable.
func (v *Value) IsSentinel() bool {
	return v.Form == Load && v.A.Form == Global && v.Kind == flow.Error
}

func (v *Value) neverNil() bool {
	return v.Form >= Box && v.Form <= Cond || v.Is(Global, Alloc, Chan, Field, Index, Some) || v.Form == List && v.N > 0 || v.IsSentinel()
}

// Equal returns the condition a == b, in one form for all ways of writing it.
func (t *Table) Equal(a, b *Value) *Value {
	if a.IsConst() || !b.IsConst() && a.id > b.id {
		a, b = b, a
	}
	switch {
	case a == b:
		return t.True
	case a.IsConst():
		return t.Bool(a.Form != Text && b.Form != Text && a.N == b.N)
	case b.Form == Bool:
		if b.N == 0 {
			return t.Not(a)
		}
		return a
	case b.Form == Nil && a.neverNil(), a.IsSentinel() && b.IsSentinel(), a.Form == Concat && b.Form == Text && b.Name == "":
		return t.False
	case a.Form == Len && b.Form == Int && b.N == 0:
		return t.Not(t.Less(b, a))
	case a.Form == Box && b.Form == Box && a.Name == b.Name:
		return t.Equal(a.A, b.A)
	}
	return t.Make(Term{Form: Equal, A: a, B: b})
}

func (v *Value) isNumber() bool { return v.Form == Int || v.Form == Duration }

// Less returns the condition a < b.
func (t *Table) Less(a, b *Value) *Value {
	switch {
	case a.isNumber() && b.isNumber():
		return t.Bool(a.N < b.N)
	case a == b:
		return t.False
	case a.Form == Int && b.Form == Len && (a.N < 0 || a.N == 0 && b.A.Form == Some):
		return t.True
	case b.Form == Int && b.N == 1: // a < 1
		return t.Not(t.Less(t.Int(0), a))
	case b.Form == Int && b.N == 0 && a.Form == Arith && token.Token(a.N) == token.SUB && a.B == t.Int(1): // x-1 < 0
		return t.Not(t.Less(b, a.A))
	}
	return t.Make(Term{Form: Less, A: a, B: b})
}

// Len returns the length of a list or a text.
func (t *Table) Len(v *Value) *Value {
	switch v.Form {
	case List, Nil:
		return t.Int(v.N)
	case Text:
		return t.Int(int64(len(v.Name)))
	case Sorted:
		return t.Len(v.A)
	}
	return t.Of(Len, v)
}

// Arith returns a op b, computed if both are constants.
func (t *Table) Arith(op token.Token, a, b *Value, kind flow.Kind) *Value {
	if !a.isNumber() || !b.isNumber() {
		return t.Make(Term{Form: Arith, N: int64(op), A: a, B: b})
	}
	result := Term{Form: Int}
	if kind == flow.Duration {
		result.Form = Duration
	}
	switch {
	case op == token.ADD:
		result.N = a.N + b.N
	case op == token.SUB:
		result.N = a.N - b.N
	case op == token.MUL:
		result.N = a.N * b.N
	case op == token.QUO && b.N != 0:
		result.N = a.N / b.N
	case op == token.REM && b.N != 0:
		result.N = a.N % b.N
	case op == token.SHL && b.N >= 0:
		result.N = a.N << b.N
	case op == token.AND:
		result.N = a.N & b.N
	case op == token.OR:
		result.N = a.N | b.N
	default:
		result = Term{Form: Arith, N: int64(op), A: a, B: b}
	}
	return t.Make(result)
}
