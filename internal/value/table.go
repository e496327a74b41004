package value

import "hash/maphash"

// A Table makes the values of one run of the interpreter.
// It hashes terms by itself, since a map would spend most of a run on reading their long names.
type Table struct {
	buckets []*Value
	count   int32
	spare   []Value
	visit   int32
	// Nil, True, False and Empty are the constants.
	Nil, True, False, Empty *Value
}

// NewTable returns an empty table.
func NewTable() *Table {
	t := &Table{buckets: make([]*Value, 64)}
	t.Nil, t.False, t.True, t.Empty = t.Make(Term{}), t.Make(Term{Form: Bool}), t.Make(Term{Form: Bool, N: 1}), t.Make(Term{Form: List})
	return t
}

// Make returns the value of a term.
func (t *Table) Make(term Term) *Value {
	v := t.Find(term)
	if v != nil {
		return v
	}
	if len(t.spare) == 0 {
		t.spare = make([]Value, min(16+t.count, 512))
	}
	v, t.spare = &t.spare[0], t.spare[1:]
	v.Term, v.id = term, t.count
	if term.Form == Param && term.N < 64 {
		v.Params = 1 << term.N
	}
	if term.A != nil {
		v.Params |= term.A.Params
	}
	if term.B != nil {
		v.Params |= term.B.Params
	}
	if t.count++; int(t.count) > len(t.buckets) {
		t.grow()
	}
	t.insert(v)
	return v
}

// Find returns the value of a term if it has been made, or nil.
func (t *Table) Find(term Term) *Value {
	v := *t.bucket(&term)
	for v != nil && (v.A != term.A || v.N != term.N || v.Term != term) {
		v = v.next
	}
	return v
}

func (t *Table) insert(v *Value) {
	bucket := t.bucket(&v.Term)
	v.next, *bucket = *bucket, v
}

func (t *Table) grow() {
	old := t.buckets
	t.buckets = make([]*Value, 4*len(old))
	for _, v := range old {
		for v != nil {
			next := v.next
			t.insert(v)
			v = next
		}
	}
}

func (t *Table) bucket(term *Term) **Value {
	const mix = 0x9e3779b97f4a7c15
	hash := uint64(term.N)<<24 ^ uint64(len(term.Name))<<8 ^ uint64(term.Form)
	if term.A != nil {
		hash = hash*mix + uint64(term.A.id)
	}
	if term.Form == Text {
		hash ^= maphash.String(seed, term.Name)
	} else if term.Name != "" { // qualified names differ at their end
		hash ^= maphash.String(seed, term.Name[max(len(term.Name)-16, 0):])
	}
	if term.B != nil {
		hash = hash*mix + uint64(term.B.id)
	}
	return &t.buckets[hash*mix>>32&uint64(len(t.buckets)-1)]
}

var seed = maphash.MakeSeed()
