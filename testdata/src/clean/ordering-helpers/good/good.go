// Package good shows operands ordered by a method, a comparator, a two-result helper and a sort in a
// callee.
package good

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type ID [16]byte

type Account struct {
	mu   sync.Mutex
	id   ID
	name string
	made time.Time
}

func (a *Account) before(b *Account) bool { return bytes.Compare(a.id[:], b.id[:]) < 0 }

func both(a, b *Account, fn func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	b.mu.Lock()
	defer b.mu.Unlock()
	fn()
}

func Method(a, b *Account, fn func()) {
	if a.before(b) {
		both(a, b, fn)
	} else {
		both(b, a, fn)
	}
}

func ordered[T any](a, b T, less func(T, T) bool) (T, T) {
	if less(b, a) {
		return b, a
	}
	return a, b
}

func Helper(a, b *Account, fn func()) {
	x, y := ordered(a, b, (*Account).before)
	both(x, y, fn)
}

func Array(a, b *Account, fn func()) {
	pair := [2]*Account{a, b}
	if b.made.Before(a.made) {
		pair[0], pair[1] = pair[1], pair[0]
	}
	for _, acc := range pair {
		acc.mu.Lock()
		defer acc.mu.Unlock()
	}
	fn()
}

func names(m map[string]*Account) []string {
	out := make([]string, 0, len(m))
	for k := range m {
		out = append(out, k)
	}
	sort.Strings(out)
	return out
}

func Callee(m map[string]*Account, fn func()) {
	for _, name := range names(m) {
		m[name].mu.Lock()
		defer m[name].mu.Unlock()
	}
	fn()
}

func Checked(all []*Account, fn func()) {
	if !slices.IsSortedFunc(all, func(a, b *Account) int { return strings.Compare(a.name, b.name) }) {
		panic("not sorted")
	}
	for _, a := range all {
		a.mu.Lock()
		defer a.mu.Unlock()
	}
	fn()
}

type Sharded struct{ shards []*Account }

func NewSharded(n int) *Sharded {
	s := &Sharded{shards: make([]*Account, n)}
	for i := range s.shards {
		s.shards[i] = new(Account)
	}
	return s
}

func (s *Sharded) Freeze(fn func()) {
	for _, sh := range s.shards {
		sh.mu.Lock()
		defer sh.mu.Unlock()
	}
	fn()
}

func Filtered(rs *redsync.Redsync, ids []string, fn func()) error {
	slices.Sort(ids)
	var keys []string
	for _, id := range ids {
		if id != "" {
			keys = append(keys, "stock:"+id)
		}
	}
	for _, key := range keys {
		m := rs.NewMutex(key)
		if err := m.Lock(); err != nil {
			return err
		}
		defer m.Unlock()
	}
	fn()
	return nil
}
