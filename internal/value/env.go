package value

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
	for ; e != nil && e.depth >= key.boundAt; e = e.next {
		if e.Key == key {
			if e.Value == nil {
				break
			}
			return e
		}
	}
	return nil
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
