// Package bad shows two local variables locked in both orders by two goroutines.
package bad

import "sync"

func Run(fn func()) {
	var in, out sync.Mutex
	var wg sync.WaitGroup
	wg.Go(func() {
		in.Lock()
		defer in.Unlock()
		out.Lock()
		defer out.Unlock()
		fn()
	})
	wg.Go(func() {
		out.Lock()
		defer out.Unlock()
		in.Lock() // BUG: the other goroutine does the reverse // want `^bad\.Run\.in locked while bad\.Run\.out is held.*\(cycle\)$`
		defer in.Unlock()
		fn()
	})
	wg.Wait()
}
