// Package good shows two accounts whose ids are ordered before the lookup.
package good

import "sync"

type account struct {
	sync.Mutex
	n int
}

type Bank struct{ accounts map[int]*account }

func (b *Bank) Swap(from, to int) {
	if from == to {
		return
	}
	if from > to {
		from, to = to, from
	}
	x, y := b.accounts[from], b.accounts[to]
	x.Lock()
	defer x.Unlock()
	y.Lock()
	defer y.Unlock()
	x.n, y.n = y.n, x.n
}
