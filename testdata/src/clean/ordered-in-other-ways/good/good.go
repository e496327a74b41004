// Package good shows operands ordered by branches, by address, by a helper and by a constructor.
package good

import (
	"slices"
	"sort"
	"sync"
	"unsafe"

	"github.com/go-redsync/redsync/v4"
)

type Account struct {
	mu    sync.Mutex
	id, n int
}

func Branches(a, b *Account) {
	switch {
	case a.id < b.id:
		a.mu.Lock()
		b.mu.Lock()
	case a.id > b.id:
		b.mu.Lock()
		a.mu.Lock()
	default:
		return
	}
	a.n, b.n = b.n, a.n
	a.mu.Unlock()
	b.mu.Unlock()
}

func ByAddress(a, b *Account) {
	if uintptr(unsafe.Pointer(a)) > uintptr(unsafe.Pointer(b)) {
		ByAddress(b, a)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	b.mu.Lock()
	defer b.mu.Unlock()
	a.n, b.n = b.n, a.n
}

type Batch struct{ accounts []*Account }

func NewBatch(accounts ...*Account) Batch {
	slices.SortFunc(accounts, func(a, b *Account) int { return a.id - b.id })
	return Batch{slices.Compact(accounts)}
}

func (b Batch) Clear() {
	for _, a := range b.accounts {
		a.mu.Lock()
	}
	for _, a := range b.accounts {
		a.n = 0
		a.mu.Unlock()
	}
}

func Keys(rs *redsync.Redsync, from, to string, fn func() error) error {
	ids := []string{from, to}
	sort.Strings(ids)
	a, b := rs.NewMutex("wallet:"+ids[0]), rs.NewMutex("wallet:"+ids[1])
	if err := a.Lock(); err != nil {
		return err
	}
	defer a.Unlock()
	if err := b.Lock(); err != nil {
		return err
	}
	defer b.Unlock()
	return fn()
}

var transfers sync.Mutex

func Serial(a, b *Account) {
	transfers.Lock()
	defer transfers.Unlock()
	a.mu.Lock()
	defer a.mu.Unlock()
	b.mu.Lock()
	defer b.mu.Unlock()
	a.n, b.n = b.n, a.n
}
