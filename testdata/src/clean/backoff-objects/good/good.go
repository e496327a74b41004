// Package good shows pauses that come from a back-off object, a table or a shift.
package good

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type Backoff struct{ next time.Duration }

func (b *Backoff) Wait() {
	time.Sleep(b.next)
	b.next *= 2
}

func Object(ctx context.Context, m *redsync.Mutex) error {
	b := Backoff{next: time.Millisecond}
	for m.TryLockContext(ctx) != nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		b.Wait()
	}
	return nil
}

var pauses = []time.Duration{time.Millisecond, 10 * time.Millisecond, 100 * time.Millisecond}

func Table(ctx context.Context, m *redsync.Mutex) error {
	for i := 0; m.TryLockContext(ctx) != nil; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		time.Sleep(pauses[min(i, len(pauses)-1)])
	}
	return nil
}

func Recursive(m *redsync.Mutex, left int) error {
	err := m.TryLock()
	if err == nil || left == 0 {
		return err
	}
	time.Sleep(time.Second >> left)
	return Recursive(m, left-1)
}

func Countdown(m *redsync.Mutex) (err error) {
	for left := 3; left > 0; left-- {
		if err = m.TryLock(); err == nil {
			break
		}
		time.Sleep(5 * time.Millisecond)
	}
	return err
}

func Counted(m *redsync.Mutex) error {
	tries := 0
	for {
		err := m.TryLock()
		if err == nil {
			return nil
		}
		if tries++; tries >= 5 {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

type Policy struct {
	Tries int
	Pause time.Duration
}

func Configured(m *redsync.Mutex, p Policy) (err error) {
	for range p.Tries {
		if err = m.TryLock(); err == nil {
			return nil
		}
		time.Sleep(p.Pause)
	}
	return err
}
