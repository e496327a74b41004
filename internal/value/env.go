package value

import (
	"iter"
	"slices"
)

// An Env binds values to values: addresses to their contents, and conditions
// to their truth. It is immutable, so paths share what they had before they parted.
// The nil Env is empty.
type Env struct {
	Key *Value
	// Value is nil where a binding was withdrawn.
	Value *Value
	// Time says when the binding was made.
	Time  int32
	depth int32
	next  *Env
}

// Cost returns what looking up that many keys may cost, in the time that one instruction takes.
func (e *Env) Cost(keys int) int { return keys * (1 + int(e.len())/bindingsPerStep) }

const bindingsPerStep = 400

func (e *Env) len() int32 {
	if e == nil {
		return 0
	}
	return e.depth
}

// Bind returns e with key bound to v.
func (e *Env) Bind(key, v *Value, time int32) *Env {
	bound := &Env{key, v, time, e.len() + 1, e}
	if key.boundAt == 0 || bound.depth < key.boundAt {
		key.boundAt = bound.depth
	}
	return bound
}

// Binding returns the newest binding of key that has not been withdrawn, or nil.
func (e *Env) Binding(key *Value) *Env {
	if key == nil || key.boundAt == 0 {
		return nil
	}
	var found *Env
	for at := e; at != nil && at.depth >= key.boundAt; at = at.next {
		if at == key.askedOf {
			found = key.answer
			break
		}
		if at.Key == key {
			if at.Value != nil {
				found = at
			}
			break
		}
	}
	key.askedOf, key.answer = e, found
	return found
}

// Get returns what key is bound to, or nil.
func (e *Env) Get(key *Value) *Value {
	if binding := e.Binding(key); binding != nil {
		return binding.Value
	}
	return nil
}

// Diverge returns what two environments share, and the keys that either has bound since.
func (t *Table) Diverge(a, b *Env) (shared *Env, keys []*Value) {
	t.visit++
	for a != b {
		if a.len() < b.len() {
			a, b = b, a
		}
		if a.Key.visited != t.visit {
			a.Key.visited = t.visit
			keys = append(keys, a.Key)
		}
		a = a.next
	}
	return a, keys
}

// Since returns the newest binding of each key that e has bound after base, oldest first.
func (t *Table) Since(base, e *Env) []*Env {
	t.visit++
	var bindings []*Env
	for ; e.len() > base.len(); e = e.next {
		if e.Key.visited != t.visit {
			e.Key.visited = t.visit
			bindings = append(bindings, e)
		}
	}
	slices.Reverse(bindings)
	return bindings
}

const mostRecent = 128

// After yields, of the most recent bindings, those made after a time.
func (e *Env) After(time int32) iter.Seq[*Env] {
	return func(yield func(*Env) bool) {
		for at := e; at != nil && e.depth-at.depth < mostRecent; at = at.next {
			if at.Time > time && !yield(at) {
				return
			}
		}
	}
}
