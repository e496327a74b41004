// Package bad shows one helper given two named locks in both orders.
package bad

import "sync"

type Pipeline struct{ input, output sync.Mutex }

func with(fn func(), locks ...sync.Locker) {
	for _, l := range locks {
		l.Lock()
		defer l.Unlock()
	}
	fn()
}

func (p *Pipeline) Push(fn func()) { with(fn, &p.input, &p.output) }

func (p *Pipeline) Pull(fn func()) { with(fn, &p.output, &p.input) } // BUG: Push does the reverse // want `^bad\.Pipeline\.input locked while bad\.Pipeline\.output is held.*\(cycle\)$`
