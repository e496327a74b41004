// Package bad shows a package's registry whose factory registers another entry.
package bad

import "sync"

var (
	mu        sync.RWMutex
	factories = map[string]func() string{}
)

func Register(name string, f func() string) {
	mu.Lock()
	defer mu.Unlock()
	factories[name] = f
}

func Make(name string) string {
	mu.RLock()
	f := factories[name]
	defer mu.RUnlock()
	return f() // BUG: the alias factory read-locks again, and Register writes // want `^mu read-locked again while it is read-locked.*\(relock\)$`
}

func init() {
	Register("plain", func() string { return "plain" })
	Register("alias", func() string { return Make("plain") })
}
