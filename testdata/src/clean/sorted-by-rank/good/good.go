// Package good shows keys that a home-made multi-lock sorts by class before it takes them.
package good

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-redsync/redsync/v4"
)

var rank = map[string]int{"wallet": 0, "stock": 1, "coupon": 2}

func class(key string) int {
	kind, _, _ := strings.Cut(key, ":")
	return rank[kind]
}

func All(rs *redsync.Redsync, fn func() error, keys ...string) error {
	keys = slices.Clone(keys)
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(class(a)-class(b), strings.Compare(a, b)) })
	for _, key := range keys {
		m := rs.NewMutex(key)
		if err := m.Lock(); err != nil {
			return err
		}
		defer m.Unlock()
	}
	return fn()
}

func Buy(rs *redsync.Redsync, id string, fn func() error) error {
	return All(rs, fn, "coupon:"+id, "stock:"+id, "wallet:"+id)
}
