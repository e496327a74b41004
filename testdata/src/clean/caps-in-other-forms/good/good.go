// Package good shows small caps kept in a struct, a closure, a parameter or a do-while loop.
package good

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type Attempts struct{ n, max int }

func (a *Attempts) Next() bool {
	a.n++
	return a.n <= a.max
}

func Object(m *redsync.Mutex) bool {
	for a := (Attempts{max: 3}); a.Next(); time.Sleep(time.Millisecond) {
		if m.TryLock() == nil {
			return true
		}
	}
	return false
}

func Goto(m *redsync.Mutex) error {
	tries := 0
again:
	err := m.TryLock()
	if err != nil && tries < 3 {
		tries++
		time.Sleep(time.Millisecond)
		goto again
	}
	return err
}

func attempt(m *redsync.Mutex, n int) error {
	err := m.TryLock()
	if err != nil && n < 3 {
		time.Sleep(time.Millisecond)
		return attempt(m, n+1)
	}
	return err
}

func Recursive(m *redsync.Mutex) error { return attempt(m, 0) }

var maxTries = 5

func Variable(m *redsync.Mutex) (err error) {
	for i := 0; ; i++ {
		if err = m.TryLock(); err == nil || i == maxTries {
			return err
		}
		time.Sleep(time.Millisecond)
	}
}

func Clamped(m *redsync.Mutex, tries int) (err error) {
	for range min(tries, 8) {
		if err = m.TryLock(); err == nil {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return err
}

func Stages(ctx context.Context, m *redsync.Mutex) error {
	for i := 0; m.TryLock() != nil; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if i < 3 {
			time.Sleep(10 * time.Millisecond)
		} else {
			time.Sleep(2 * time.Second)
		}
	}
	return nil
}

func ClockJitter(ctx context.Context, m *redsync.Mutex) error {
	for m.TryLock() != nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		time.Sleep(time.Duration(50+time.Now().UnixNano()%50) * time.Millisecond)
	}
	return nil
}

func TickerReset(ctx context.Context, m *redsync.Mutex) error {
	pause := time.Millisecond
	t := time.NewTicker(pause)
	defer t.Stop()
	for m.TryLock() != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-t.C:
			pause += pause / 2
			t.Reset(pause)
		}
	}
	return nil
}
