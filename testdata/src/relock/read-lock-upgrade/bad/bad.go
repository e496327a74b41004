// Package bad shows Lock called while the same RWMutex is read-locked.
package bad

import "sync"

type Interner struct {
	mu  sync.RWMutex
	ids map[string]int
}

func (in *Interner) ID(word string) int {
	in.mu.RLock()
	defer in.mu.RUnlock()
	id, ok := in.ids[word]
	if ok {
		return id
	}
	return in.assign(word) // BUG: assign write-locks under the read lock // want `^in\.mu locked while it is read-locked.*\(relock\)$`
}

func (in *Interner) assign(word string) int {
	in.mu.Lock()
	defer in.mu.Unlock()
	if _, ok := in.ids[word]; !ok {
		in.ids[word] = len(in.ids)
	}
	return in.ids[word]
}
