// Package bad shows a loop that drops its first lock and tries again at once for the second.
package bad

import "sync"

type Pair struct{ a, b sync.Mutex }

func (p *Pair) Do(fn func()) {
	for {
		p.a.Lock()
		if p.b.TryLock() { // want `^p\.b is retried with no pause.*\(spin\)$`
			break
		}
		p.a.Unlock()
	}
	fn()
	p.b.Unlock()
	p.a.Unlock()
}
