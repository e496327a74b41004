// Package lru keeps the last few values.
package lru

type Cache[T any] struct {
	items []T
	evict func(T)
}

type Option[T any] func(*Cache[T])

func OnEvict[T any](fn func(T)) Option[T] { return func(c *Cache[T]) { c.evict = fn } }

func New[T any](opts ...Option[T]) *Cache[T] {
	c := &Cache[T]{evict: func(T) {}}
	for _, opt := range opts {
		opt(c)
	}
	return c
}

func (c *Cache[T]) Add(v T) {
	if c.items = append(c.items, v); len(c.items) > 8 {
		c.evict(c.items[0])
		c.items = c.items[1:]
	}
}
