// Package good shows keys that only resemble class words, or whose first class word decides.
package good

import "github.com/go-redsync/redsync/v4"

func two(rs *redsync.Redsync, a, b string, fn func()) error {
	x, y := rs.NewMutex(a), rs.NewMutex(b)
	if err := x.Lock(); err != nil {
		return err
	}
	defer x.Unlock()
	if err := y.Lock(); err != nil {
		return err
	}
	defer y.Unlock()
	fn()
	return nil
}

func City(rs *redsync.Redsync, id string, fn func()) error {
	return two(rs, "coupon:"+id, "stockholm:"+id, fn)
}

func Report(rs *redsync.Redsync, id string, fn func()) error {
	return two(rs, "campaign:"+id, "endpoints:"+id, fn)
}

func Mixed(rs *redsync.Redsync, id string, fn func()) error {
	return two(rs, "wallet:coupon:"+id, "stock:"+id, fn)
}

func Opaque(rs *redsync.Redsync, id, key string, fn func()) error {
	return two(rs, "coupon:"+id, key, fn)
}
