// Package callbacks shows locks that are taken again through an adapter, a sort or a logger.
package callbacks

import (
	"fmt"
	"net/http"
	"sort"
	"sync"
)

type api struct {
	mu sync.Mutex
	h  http.Handler
}

func (a *api) serve(http.ResponseWriter, *http.Request) { a.mu.Lock(); a.mu.Unlock() }

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.h.ServeHTTP(w, r) // want `\(relock\)$`
}

func NewAPI() *api { a := &api{}; a.h = http.HandlerFunc(a.serve); return a }

type Hook interface{ Fire() }

type HookFunc func()

func (f HookFunc) Fire() { f() }

type journal struct {
	mu    sync.Mutex
	hooks map[int][]Hook
}

func (l *journal) Add(n int, h Hook) { l.mu.Lock(); l.hooks[n] = append(l.hooks[n], h); l.mu.Unlock() }

func (l *journal) Level() int { l.mu.Lock(); defer l.mu.Unlock(); return 1 }

func (l *journal) Log(n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.hooks[n] {
		h.Fire() // want `\(relock\)$`
	}
}

func Setup(l *journal) { l.Add(1, HookFunc(func() { l.Level() })) }

type registry struct {
	mu sync.RWMutex
	xs []string
	w  map[string]int
}

func (r *registry) weight(s string) int { r.mu.RLock(); defer r.mu.RUnlock(); return r.w[s] }

func (r *registry) Sort() {
	r.mu.Lock()
	defer r.mu.Unlock()
	sort.Slice(r.xs, func(i, j int) bool { return r.weight(r.xs[i]) < r.weight(r.xs[j]) }) // want `\(relock\)$`
}

type session struct {
	mu sync.Mutex
	id int
}

func (s *session) String() string { s.mu.Lock(); defer s.mu.Unlock(); return fmt.Sprint(s.id) }

type Logger interface{ Debugf(string, ...any) }

var logger Logger

func (s *session) Debug() {
	s.mu.Lock()
	defer s.mu.Unlock()
	logger.Debugf("state %v", s) // want `\(relock\)$`
}

type Config struct{ OnEvict func(string) }

type lru struct {
	mu  sync.Mutex
	cfg Config
}

func (l *lru) Add(k string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cfg.OnEvict(k)
}

func newLRU(c Config) *lru { return &lru{cfg: c} }

type index struct {
	mu sync.Mutex
	c  *lru
}

func (i *index) Put(k string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.c.Add(k) // want `\(relock\)$`
}

func NewIndex() *index {
	i := &index{}
	i.c = newLRU(Config{OnEvict: func(string) { i.mu.Lock(); i.mu.Unlock() }})
	return i
}
