// Package good shows two stripes taken by min and max.
package good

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
	t.stripes[min(i, j)].Lock()
	t.stripes[max(i, j)].Lock()
	t.rows[i]--
	t.rows[j]++
	t.stripes[i].Unlock()
	t.stripes[j].Unlock()
}
