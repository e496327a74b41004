// Package bad shows a callback of sync.Map.Range that takes the caller's lock.
package bad

import "sync"

type Hub struct {
	mu    sync.Mutex
	n     int
	conns sync.Map
}

func (h *Hub) drop(key, _ any) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.n--
	h.conns.Delete(key)
	return true
}

func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.conns.Range(h.drop) // BUG: drop locks h.mu // want `^h\.mu locked again while it is held.*\(relock\)$`
}
