// Package good shows a reader that asks the other package before it takes the listener's lock.
package good

import (
	"sync"

	"example.com/fixtures/cycle/listener-cross-package/good/settings"
)

type Router struct {
	mu     sync.Mutex
	source *settings.Store
	routes map[string]string
}

func NewRouter(source *settings.Store) *Router {
	r := &Router{source: source, routes: map[string]string{}}
	source.Subscribe(r)
	return r
}

func (r *Router) Changed(name, value string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.routes[name] = value
}

func (r *Router) Resolve(name string) string {
	fallback := r.source.Get("fallback")
	r.mu.Lock()
	defer r.mu.Unlock()
	if target, ok := r.routes[name]; ok {
		return target
	}
	return fallback
}
