// Package bad shows two collections whose iterators hold their locks while the loop body calls the
// other.
package bad

import (
	"maps"
	"sync"
)

type Users struct {
	mu  sync.Mutex
	all map[string]bool
}

func (u *Users) All(yield func(string) bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for name := range u.all {
		if !yield(name) {
			return
		}
	}
}

func (u *Users) Has(name string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.all[name]
}

type Rooms struct {
	mu    sync.Mutex
	owner map[string]string
}

func (r *Rooms) Ensure(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.owner[name] = name
}

func (r *Rooms) Prune(u *Users) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.owner, func(_, owner string) bool { return !u.Has(owner) })
}

func Seed(u *Users, r *Rooms) {
	for name := range u.All {
		r.Ensure(name) // BUG: Prune does the reverse // want `^bad\.Rooms\.mu locked while bad\.Users\.mu is held.*\(cycle\)$`
	}
}
