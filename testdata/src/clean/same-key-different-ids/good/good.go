// Package good shows one template taken again for the next item only after the last is released, and
// fixed pairs.
package good

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-redsync/redsync/v4"
)

func with(rs *redsync.Redsync, key string, fn func() error) error {
	m := rs.NewMutex(key)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}

func Slots(rs *redsync.Redsync, fn func() error) error {
	slot := func(n int) string { return fmt.Sprintf("slot:%d", n) }
	return with(rs, slot(1), func() error { return with(rs, slot(2), fn) })
}

func Neighbours(rs *redsync.Redsync, n int, fn func() error) error {
	slot := func(n int) string { return fmt.Sprintf("slot:%d", n) }
	return with(rs, slot(n), func() error { return with(rs, slot(n+1), fn) })
}

func Hierarchy(rs *redsync.Redsync, org, team string, fn func() error) error {
	return with(rs, "org:"+org, func() error { return with(rs, "org:"+org+":team:"+team, fn) })
}

type Folder struct {
	ID     string
	Parent *Folder
}

func Child(rs *redsync.Redsync, f *Folder, fn func() error) error {
	return with(rs, "folder:"+f.Parent.ID, func() error { return with(rs, "folder:"+f.ID, fn) })
}

func OrderedKeys(rs *redsync.Redsync, from, to int, fn func() error) error {
	a, b := "wallet:"+strconv.Itoa(from), "wallet:"+strconv.Itoa(to)
	if strings.Compare(a, b) > 0 {
		a, b = b, a
	}
	return with(rs, a, func() error { return with(rs, b, fn) })
}

func SortedMixed(rs *redsync.Redsync, a, b string, fn func() error) error {
	keys := []string{"room:" + a, "guest:" + b}
	slices.Sort(keys)
	return with(rs, keys[0], func() error { return with(rs, keys[1], fn) })
}

func SortedMixedBack(rs *redsync.Redsync, a, b string, fn func() error) error {
	keys := []string{"guest:" + b, "room:" + a}
	slices.Sort(keys)
	return with(rs, keys[0], func() error { return with(rs, keys[1], fn) })
}
