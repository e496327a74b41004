// Package bad shows a method that holds an embedded mutex and calls a method that takes it.
package bad

import (
	"io"
	"strings"
	"sync"
)

type Batcher struct {
	sync.Mutex
	limit   int
	pending []string
	out     io.Writer
}

func (b *Batcher) Add(line string) error {
	b.Lock()
	defer b.Unlock()
	b.pending = append(b.pending, line)
	if len(b.pending) < b.limit {
		return nil
	}
	return b.Flush() // BUG: Flush locks b again // want `^b\.Mutex locked again while it is held.*\(relock\)$`
}

func (b *Batcher) Flush() error {
	b.Lock()
	defer b.Unlock()
	_, err := io.WriteString(b.out, strings.Join(b.pending, "\n"))
	b.pending = nil
	return err
}
