// Package bad shows two stripes of an array picked by hash.
package bad

import "sync"

type Table struct {
	stripes [16]sync.Mutex
	rows    [16]int
}

func (t *Table) Move(from, to uint) {
	i, j := from%16, to%16
	if i == j {
		return
	}
	t.stripes[i].Lock()
	t.stripes[j].Lock() // BUG: the input decides the order // want `^bad\.Table\.stripes\[\] locked while another bad\.Table\.stripes\[\] is held.*\(same-class\)$`
	t.rows[i]--
	t.rows[j]++
	t.stripes[i].Unlock()
	t.stripes[j].Unlock()
}
