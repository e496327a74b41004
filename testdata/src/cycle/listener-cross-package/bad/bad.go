// Package bad shows a listener called under another package's lock, and a reader that holds the
// listener's lock.
package bad

import (
	"sync"

	"example.com/fixtures/cycle/listener-cross-package/bad/settings"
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
	r.mu.Lock()
	defer r.mu.Unlock()
	if target, ok := r.routes[name]; ok {
		return target
	}
	return r.source.Get("fallback") // BUG: router then store; Set does the reverse // want `^settings\.Store\.mu locked while bad\.Router\.mu is held.*\(cycle\)$`
}
