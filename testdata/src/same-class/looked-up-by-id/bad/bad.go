// Package bad shows two accounts looked up by id and locked as given.
package bad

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
	x, y := b.accounts[from], b.accounts[to]
	x.Lock()
	defer x.Unlock()
	y.Lock() // BUG: the input decides the order // want `^bad\.account\.Mutex locked while another bad\.account\.Mutex is held.*\(same-class\)$`
	defer y.Unlock()
	x.n, y.n = y.n, x.n
}
