// Package lock has the interface and a decorator.
package lock

type Locker interface {
	Do(string, func() error) error
}

type prefixed struct {
	Locker
	prefix string
}

func Prefixed(l Locker, prefix string) Locker { return prefixed{l, prefix} }

func (p prefixed) Do(key string, fn func() error) error { return p.Locker.Do(p.prefix+key, fn) }
