// Package value holds the symbolic values of the interpreter. Equal values are
// one pointer, so a lock's access path or a key's text is compared with ==.
package value

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
)

// A Value is a term. Its Form says which of Name, N, A and B apply.
type Value struct {
	Term
	// In is the instruction that first made the value, where the form has one.
	In *flow.Instr
	// Kind is that of the Go type, where known.
	Kind flow.Kind
	// Decisive says that the condition will be tested again.
	Decisive bool
	// Params has a bit for each parameter of the root function that the value depends on.
	Params uint64
	// Cells are the addresses inside this variable that have been stored to on any path.
	Cells []*Value

	id int32
	// next is the following value in its table's bucket.
	next *Value
	// boundAt is the least depth at which an environment binds the value, or 0.
	boundAt int32
	visited int32
	// askedOf and answer remember the latest look-up, which the next mostly retraces.
	askedOf, answer *Env
}

// A Term is what makes a value the value it is.
type Term struct {
	Form Form
	Name string
	N    int64
	A, B *Value
}

// A Form is a kind of term.
type Form uint8

// The forms.
const (
	Nil      Form = iota
	Bool          // N is 0 or 1
	Int           // N
	Duration      // N
	Text          // Name
	Param         // parameter N of the root function, called Name
	Unknown       // the value that place N computes from A
	Result        // what the function Name returns for the arguments A, at place N unless it is pure
	Part          // part N of A
	MapKey        // the key that a range over the map A gives at place N
	Global        // the address of the variable Name
	Alloc         // the address of the variable made at place N
	Chan          // the channel made at place N, of capacity A
	Field         // the address of the field Name in A
	Index         // the address of A[B]
	Load          // what was at the address A before anything known was stored there
	Has           // whether the map element at A exists
	List          // the list A with B appended, of length N
	Some          // a list of unknown length whose elements are like A
	Sorted        // the list A after sorting
	Len           // the length of A
	Concat        // A followed by B
	Arith         // A and B under the token N
	Not           // !A
	Equal         // A == B
	Less          // A < B
	Box           // A as an interface value of dynamic type Name
	Closure       // the function Name bound to the list A
	Cell          // the address of a variable that holds A
	Once          // a function that runs A the first time only
	Lock          // a handle for the key A in the session B; N is 1 if it only tries
	Unlock        // a function that releases the handle A
	ReadView      // the read side of the lock A
	Tries         // an option that allows A attempts
	Tx            // the transaction begun at place N on the pool A
	Session       // the session opened at place N on the pool A
	Derived       // a handle, made at place N, that stands for A
	Reply         // a Redis command whose answer is A and whose error is B
	Failure       // an error that is not nil, made at place N from A
	Context       // a child of the context A that carries B, if anything; Name is its kind
	Cancel        // the function that cancels the context A
	Done          // the channel that closes when the context A ends
	Timer         // the timer, made at place N, that fires after A
	Cond          // the condition variable, made at place N, on the lock A
	Note          // a key under which an environment keeps the fact Name about A
)

// Of returns the value of a form with one operand.
func (t *Table) Of(form Form, a *Value) *Value { return t.Make(Term{Form: form, A: a}) }

// Int returns an integer constant.
func (t *Table) Int(n int64) *Value { return t.Make(Term{Form: Int, N: n}) }

// Text returns a string constant.
func (t *Table) Text(s string) *Value { return t.Make(Term{Form: Text, Name: s}) }

// Bool returns a boolean constant.
func (t *Table) Bool(b bool) *Value {
	if b {
		return t.True
	}
	return t.False
}

// List returns a list or a tuple.
func (t *Table) List(elements ...*Value) *Value { return t.Append(t.Empty, elements...) }

// Append returns list with more elements.
func (t *Table) Append(list *Value, elements ...*Value) *Value {
	for _, element := range elements {
		list = t.Make(Term{Form: List, N: list.N + 1, A: list, B: element})
	}
	return list
}

// ID is a small number that tells the values of one table apart.
func (v *Value) ID() int32 { return v.id }

// Elements returns the elements of a list, and nothing for any other value.
func (v *Value) Elements() []*Value {
	if v == nil || v.Form != List {
		return nil
	}
	elements := make([]*Value, v.N)
	for ; v.N > 0; v = v.A {
		elements[v.N-1] = v.B
	}
	return elements
}

// Is reports whether v has one of the forms.
func (v *Value) Is(forms ...Form) bool { return v != nil && slices.Contains(forms, v.Form) }

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Form <= Text }

// IsPath reports whether v is a step along an access path.
func (v *Value) IsPath() bool { return v.Form >= Field && v.Form <= Load }

// Root returns where an access path starts.
func (v *Value) Root() *Value {
	for v.IsPath() {
		v = v.A
	}
	return v
}

// Variable returns the variable that an address lies in, without following pointers.
func (v *Value) Variable() *Value {
	for v.Form == Field || v.Form == Index {
		v = v.A
	}
	return v
}

// Unbox returns the value inside an interface value.
func (v *Value) Unbox() *Value {
	for v.Form == Box {
		v = v.A
	}
	return v
}

// Walk calls visit once for each value that v is made of, itself included.
// Visit returns whether to look inside, and may add further values to look at.
func (t *Table) Walk(v *Value, visit func(v *Value, also func(*Value)) bool) {
	t.visit++
	mark := t.visit
	var stack []*Value
	also := func(v *Value) {
		if v != nil && v.visited != mark {
			v.visited = mark
			stack = append(stack, v)
		}
	}
	for also(v); len(stack) > 0; {
		v, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if visit(v, also) {
			also(v.A)
			also(v.B)
		}
	}
}

// Search returns a value that v is made of and that matches, or nil.
func (t *Table) Search(v *Value, matches func(*Value) bool) (found *Value) {
	t.Walk(v, func(part *Value, _ func(*Value)) bool {
		if found == nil && matches(part) {
			found = part
		}
		return found == nil
	})
	return found
}

// Mentions reports whether v is made of part.
func (t *Table) Mentions(v, part *Value) (found bool) {
	t.Walk(v, func(v *Value, _ func(*Value)) bool {
		found = found || v == part
		return !found && v.id > part.id
	})
	return found
}
