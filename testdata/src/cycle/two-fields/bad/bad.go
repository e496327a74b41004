// Package bad shows two mutexes of one struct taken in opposite orders.
package bad

import (
	"maps"
	"sync"
)

type Stats struct {
	totalsMu sync.Mutex
	totals   map[string]int64
	levelsMu sync.Mutex
	levels   map[string]int64
}

func (s *Stats) Export() map[string]int64 {
	s.totalsMu.Lock()
	defer s.totalsMu.Unlock()
	s.levelsMu.Lock()
	defer s.levelsMu.Unlock()
	out := make(map[string]int64)
	maps.Copy(out, s.totals)
	maps.Copy(out, s.levels)
	return out
}

func (s *Stats) Drop(name string) {
	s.levelsMu.Lock()
	defer s.levelsMu.Unlock()
	s.totalsMu.Lock() // BUG: levels then totals; Export does the reverse // want `^bad\.Stats\.totalsMu locked while bad\.Stats\.levelsMu is held.*\(cycle\)$`
	defer s.totalsMu.Unlock()
	delete(s.totals, name)
	delete(s.levels, name)
}
