// Package good shows a lock that is taken only where one is configured.
package good

import (
	"database/sql"
	"sync"

	"github.com/go-redsync/redsync/v4"
)

type Service struct {
	rs  *redsync.Redsync
	mu  *sync.Mutex
	cfg struct{ Serial bool }
	db  *sql.DB
}

func (s *Service) Run(id string) error {
	var m *redsync.Mutex
	if s.rs != nil {
		m = s.rs.NewMutex("job:" + id)
		if err := m.Lock(); err != nil {
			return err
		}
	}
	_, err := s.db.Exec("DELETE FROM jobs WHERE id = ?", id)
	if m != nil {
		m.Unlock()
	}
	return err
}

func (s *Service) serial() bool { return s.cfg.Serial && s.mu != nil }

func (s *Service) Local(fn func()) {
	if s.serial() {
		s.mu.Lock()
	}
	fn()
	if s.serial() {
		s.mu.Unlock()
	}
}

func (s *Service) Kinds(kind string, n int, fn func()) {
	if kind == "write" || n > 3 {
		s.mu.Lock()
	}
	fn()
	if kind == "write" || n > 3 {
		s.mu.Unlock()
	}
}

func (s *Service) Batches(items []string, fn func(string)) {
	held := false
	for i, item := range items {
		if !held {
			s.mu.Lock()
			held = true
		}
		fn(item)
		if i%64 == 63 {
			s.mu.Unlock()
			held = false
		}
	}
	if held {
		s.mu.Unlock()
	}
}

type shard struct{ sync.Mutex }

func Runs(shards []*shard, keys []int, fn func(int)) {
	var cur *shard
	for _, k := range keys {
		if next := shards[k%len(shards)]; next != cur {
			if cur != nil {
				cur.Unlock()
			}
			cur = next
			cur.Lock()
		}
		fn(k)
	}
	if cur != nil {
		cur.Unlock()
	}
}
