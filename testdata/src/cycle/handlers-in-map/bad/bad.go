// Package bad shows handlers registered in a map and run under the bus's lock.
package bad

import "sync"

type Bus struct {
	mu       sync.Mutex
	handlers map[string][]func()
}

func (b *Bus) On(topic string, fn func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.handlers[topic] = append(b.handlers[topic], fn)
}

func (b *Bus) Emit(topic string) {
	b.mu.Lock()
	handlers := b.handlers[topic]
	defer b.mu.Unlock()
	for _, fn := range handlers {
		fn()
	}
}

type Index struct {
	mu    sync.Mutex
	stale bool
	bus   *Bus
}

func (x *Index) invalidate() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.stale = true
}

func (x *Index) Follow(topic string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.stale = false
	x.bus.On(topic, x.invalidate) // BUG: index then bus; Emit does the reverse // want `^bad\.Bus\.mu locked while bad\.Index\.mu is held.*\(cycle\)$`
}
