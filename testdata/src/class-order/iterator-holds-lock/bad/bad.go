// Package bad shows a lock taken in the body of a loop whose iterator holds a later one.
package bad

import (
	"iter"

	"github.com/go-redsync/redsync/v4"
)

type Promo struct {
	rs    *redsync.Redsync
	items map[string][]string
}

func (p *Promo) Items(id string) iter.Seq[string] {
	return func(yield func(string) bool) {
		m := p.rs.NewMutex("campaign:" + id)
		if m.Lock() != nil {
			return
		}
		defer m.Unlock()
		for _, item := range p.items[id] {
			if !yield(item) {
				return
			}
		}
	}
}

func (p *Promo) Reserve(id string, take func(string)) error {
	for item := range p.Items(id) {
		m := p.rs.NewMutex("sku:" + item)
		if err := m.Lock(); err != nil { // BUG: stock after activity // want `^sku:\* locked while campaign:\* is held.*\(class-order\)$`
			return err
		}
		take(item)
		m.Unlock()
	}
	return nil
}
