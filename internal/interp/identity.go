package interp

import (
	"go/token"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/value"
)

// lockOf returns the lock that a call acquires or releases.
func (r *run) lockOf(s *state, c call, row *model.Row) lockRef {
	var lock lockRef
	switch on := c.operand(row, row.On); {
	case row.Key != 0:
		lock = lockRef{id: r.text(s, c.operand(row, row.Key).Unbox()), distributed: true}
	case on == nil: // a function of the configuration that names no lock
		lock = lockRef{id: r.Make(value.Term{Form: value.Global, Name: flow.Owner(c.name)}), distributed: !row.Has(model.Local)}
	case row.Has(model.Local):
		lock = r.local(s, on)
	default:
		lock = r.distributed(s, on)
	}
	lock.shared = lock.shared || row.Has(model.Shared)
	return lock
}

// local resolves the ways in which a mutex is aliased: a Locker, its read side, a Cond's L, a pointer field.
func (r *run) local(s *state, v *value.Value) lockRef {
	var lock lockRef
	for range longestChain + 1 {
		switch v = v.Unbox(); {
		case v.Form == value.Lock:
			return r.distributed(s, v)
		case v.Form == value.ReadView:
			v, lock.shared = v.A, true
		case v.Form == value.Load && v.A.Name == model.CondLock && r.only(s, v.A.A).Form == value.Cond:
			if known := r.only(s, v.A.A).A; known.Unbox().Is(value.Field, value.Global, value.ReadView) {
				v = known
			}
		case v.Form == value.Load && r.only(s, v).Unbox().Is(value.Field, value.Global, value.ReadView, value.Lock):
			v = r.only(s, v)
		}
	}
	lock.id = v.Unbox()
	return lock
}

func (r *run) distributed(s *state, handle *value.Value) lockRef {
	switch handle = handle.Unbox(); handle.Form {
	case value.Lock:
		return lockRef{id: handle.A, distributed: true}
	case value.Nil:
		return lockRef{id: handle, distributed: true}
	}
	if known := r.only(s, handle); known.Form == value.Lock {
		handle = known.A
	}
	return lockRef{id: handle, distributed: true, elsewhere: true}
}

// mapKeyOf returns the key under which a map holds v, or the object that v lies in, or nil.
func mapKeyOf(v *value.Value) *value.Value {
	if v = v.Variable(); v.Form == value.Load && v.A.Form == value.Index && v.A.In.Has(flow.Element) {
		return v.A.B
	}
	return nil
}

// name returns the node of the order graph that a lock belongs to. Its ID is empty if there is none.
func (r *run) name(s *state, lock lockRef) order.Lock {
	key := mapKeyOf(lock.id)
	if where := r.noted(s, notePublished, lock.id.Variable()); where != nil && where.Value.Form == value.Index {
		key = where.Value.B
	}
	if lock.distributed {
		if key == nil {
			key = lock.id
		}
		return order.Lock{ID: key.Template(), Name: key.Template(), Distributed: true}
	}
	switch class := classOf(lock.id); {
	case key != nil && key.Template() != "" && strings.HasSuffix(class, "[]"):
		return keyedClass(class, key)
	case class != "":
		return order.Lock{ID: class, Name: flow.Short(class)}
	}
	return order.Lock{}
}

// classOf names a place by its type and fields, or by its package variable. It is empty if neither is known.
func classOf(v *value.Value) string {
	switch v.Form {
	case value.Global:
		return v.Name
	case value.Alloc:
		return v.Name + "." + v.In.Name
	case value.Load, value.Sorted:
		return classOf(v.A)
	case value.Index:
		if container := classOf(v.A); container != "" {
			return container + "[]"
		}
	case value.Field:
		switch {
		case v.In.Has(flow.Inner):
			return classOf(v.A)
		case v.A.Is(value.Field, value.Global):
			if outer := classOf(v.A); outer != "" {
				return outer + "." + flow.Last(v.Name)
			}
		}
		return v.Name
	}
	return ""
}

// label spells an access path with the names that it has in a frame. It is empty if the path has none.
func label(v *value.Value, f *frame) string {
	for i, arg := range f.args {
		if arg == v || arg.Form == value.Cell && arg.A == v {
			return f.fn.Params[i].Name
		}
	}
	switch v.Form {
	case value.Global:
		return flow.Last(v.Name)
	case value.Param:
		if f.caller.frame == nil || f.fn.Has(flow.Closure) {
			return v.Name
		}
	case value.Alloc:
		if token.IsIdentifier(v.In.Name) && v.In.Name != "complit" && v.In.Name != "new" {
			return v.In.Name
		}
	case value.Load:
		return label(v.A, f)
	case value.Field:
		outer := label(v.A, f)
		if outer == "" || v.In.Has(flow.Inner) && v.Name != model.CondLock {
			return outer
		}
		return outer + "." + flow.Last(v.Name)
	}
	return ""
}

func (r *run) describe(a *acquisition, key heldKey) observe.Lock {
	at := r.takenAt(a)
	lock := observe.Lock{Lock: key.Lock, Shared: key.shared, Try: a.try && !a.isRetried(), Multi: a.multi, TakenAt: at.fn.Pos(at.in)}
	lock.Object = r.madeAt(a.id)
	if a.inside != nil {
		lock.TakenAt, lock.Object = a.inside.At, a.inside.Object
	} else if !a.distributed || key.ID == "" {
		lock.Label = label(key.value, at.frame)
	}
	switch {
	case lock.Label != "":
	case key.Name != "":
		lock.Label = key.Name
	case a.distributed:
		lock.Label = "a distributed lock"
	default:
		lock.Label = "a mutex"
	}
	return lock
}

// isKeyed reports whether a lock is found by a key, so that wrappers keep books on it.
func (a *acquisition) isKeyed() bool {
	return a.distributed || len(a.names) > 0 || mapKeyOf(a.id) != nil
}

// readWrappers collects the keys that the wrappers around an acquisition were given.
// A type that hands out mutexes by key serves many purposes, so only the key says what such a mutex is for.
func (r *run) readWrappers(a *acquisition) {
	if !a.distributed && a.id.Variable().Form == value.Param {
		return // the wrapper's own mutex
	}
	for f := a.frame; f != nil && soundsLikeAcquire(f.fn); f = f.caller.frame {
		i := slices.IndexFunc(f.fn.Params, func(p flow.Param) bool { return p.Kind == flow.Text })
		if i < 0 || !a.distributed && f.fn.Has(flow.Method) && a.id.Variable() == f.args[0] {
			return
		}
		if key := f.args[i]; len(a.names) == 0 && !a.distributed && containsFold(flow.Short(flow.Owner(f.fn.Name)), "lock", "mutex", "keyed") {
			r.depend(key)
			a.keys[0].Lock = keyedClass(classOf(a.id), key)
		}
		a.names = addNew(a.names, r.keyGiven(f))
	}
}

// keyGiven returns what a wrapper is told of its lock: its receiver, if any, and its first text. It is nil if there is no text.
func (r *run) keyGiven(f *frame) *value.Value {
	switch i := slices.IndexFunc(f.fn.Params, func(p flow.Param) bool { return p.Kind == flow.Text }); {
	case i < 0:
		return nil
	case f.fn.Has(flow.Method):
		return r.List(f.args[0], f.args[i])
	default:
		return f.args[i]
	}
}

// releasesByName reports whether a frame is the release wrapper that goes with the one that took a lock.
func (r *run) releasesByName(f *frame, a *acquisition) bool {
	return len(a.names) > 0 && f.fn.Effects&flow.Unlocks != 0 && soundsLikeRelease(f.fn) && slices.Contains(a.names, r.keyGiven(f))
}

func keyedClass(class string, key *value.Value) order.Lock {
	if class == "" || key.Template() == "" {
		return order.Lock{}
	}
	return order.Lock{ID: class + "[" + key.Template() + "]", Name: key.Template()}
}
