// Package bad shows a common outer lock that one of three callers does not take.
package bad

import "sync"

type Books struct{ all, loans, fines sync.Mutex }

func (b *Books) lend() {
	b.loans.Lock()
	defer b.loans.Unlock()
	b.fines.Lock()
	defer b.fines.Unlock()
}

func (b *Books) charge() {
	b.fines.Lock()
	defer b.fines.Unlock()
	b.loans.Lock() // BUG: Nightly runs this without the outer lock // want `^bad\.Books\.loans locked while bad\.Books\.fines is held.*\(cycle\)$`
	defer b.loans.Unlock()
}

func (b *Books) Lend() {
	b.all.Lock()
	defer b.all.Unlock()
	b.lend()
}

func (b *Books) Charge() {
	b.all.Lock()
	defer b.all.Unlock()
	b.charge()
}

func (b *Books) Nightly() { b.charge() }
