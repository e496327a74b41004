// Package good shows a lock table with Lock(key) and Unlock(key), used with keys that are rebuilt or
// normalised.
package good

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/go-redsync/redsync/v4"
)

type Table struct {
	rs   *redsync.Redsync
	held sync.Map
}

func (t *Table) Lock(key string) error {
	m := t.rs.NewMutex(strings.ToLower(key))
	if err := m.Lock(); err != nil {
		return err
	}
	t.held.Store(key, m)
	return nil
}

func (t *Table) Unlock(key string) {
	if m, ok := t.held.LoadAndDelete(key); ok {
		m.(*redsync.Mutex).Unlock()
	}
}

func Rebuilt(t *Table, id int, fn func() error) error {
	if err := t.Lock(fmt.Sprintf("coupon:%d", id)); err != nil {
		return err
	}
	err := fn()
	t.Unlock("coupon:" + strconv.Itoa(id))
	if err != nil {
		return err
	}
	if err := t.Lock(fmt.Sprint("stock:", id)); err != nil {
		return err
	}
	defer t.Unlock(fmt.Sprint("stock:", id))
	return fn()
}

func All(t *Table, ids []string, fn func() error) error {
	sort.Sort(sort.StringSlice(ids))
	n := 0
	defer func() {
		for _, id := range ids[:n] {
			t.Unlock("stock:" + id)
		}
	}()
	for _, id := range ids {
		if err := t.Lock("stock:" + id); err != nil {
			return err
		}
		n++
	}
	return fn()
}

func ByValue(rs *redsync.Redsync, id string, fn func() error) error {
	m := rs.NewMutex("coupon:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	err := fn()
	rs.NewMutex("coupon:"+id, redsync.WithValue(m.Value())).Unlock()
	return err
}

func Start(rs *redsync.Redsync, id string) (token string, err error) {
	m := rs.NewMutex("edit:" + id)
	if err := m.Lock(); err != nil {
		return "", err
	}
	return m.Value(), nil
}

func Finish(rs *redsync.Redsync, id, token string) {
	rs.NewMutex("edit:"+id, redsync.WithValue(token)).Unlock()
}
