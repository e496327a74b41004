// Package bad shows package variables of anonymous struct types locked in both orders.
package bad

import "sync"

var drivers struct {
	sync.Mutex
	names []string
}
var plugins = struct {
	sync.Mutex
	byName map[string]bool
}{byName: map[string]bool{}}

func register(name string) {
	drivers.Lock()
	drivers.names = append(drivers.names, name)
	drivers.Unlock()
}

func Load(name string) {
	plugins.Lock()
	plugins.byName[name] = true
	register(name)
	plugins.Unlock()
}

func Loaded() (n int) {
	drivers.Lock()
	defer drivers.Unlock()
	for _, name := range drivers.names {
		plugins.Lock() // BUG: Load does the reverse // want `^bad\.plugins\.Mutex locked while bad\.drivers\.Mutex is held.*\(cycle\)$`
		if plugins.byName[name] {
			n++
		}
		plugins.Unlock()
	}
	return n
}
