// Package good shows locks released by sync.OnceFunc, a timer, a context, a reader's Close and a
// cleanup list.
package good

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type File struct {
	mu   sync.RWMutex
	data []byte
}

func (f *File) Once(slow func()) {
	f.mu.Lock()
	unlock := sync.OnceFunc(f.mu.Unlock)
	defer unlock()
	if len(f.data) == 0 {
		return
	}
	f.data = nil
	unlock()
	slow()
}

func (f *File) Freeze(d time.Duration) bool {
	if !f.mu.TryLock() {
		return false
	}
	time.AfterFunc(d, f.mu.Unlock)
	return true
}

type reader struct {
	io.Reader
	done func()
}

func (r reader) Close() error { r.done(); return nil }

func (f *File) Open() (io.ReadCloser, error) {
	f.mu.RLock()
	if f.data == nil {
		f.mu.RUnlock()
		return nil, os.ErrNotExist
	}
	return reader{bytes.NewReader(f.data), f.mu.RUnlock}, nil
}

func (f *File) Copy(w io.Writer) error {
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}

func UntilDone(ctx context.Context, rs *redsync.Redsync, id string) error {
	m := rs.NewMutex("stream:" + id)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { m.Unlock() })
	return nil
}

func Queue(rs *redsync.Redsync, id string, out chan<- *redsync.Mutex) error {
	m := rs.NewMutex("upload:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	select {
	case out <- m:
		return nil
	default:
		m.Unlock()
		return errors.New("queue full")
	}
}

func (f *File) Mode(write bool, fn func()) {
	lock, unlock := f.mu.RLock, f.mu.RUnlock
	if write {
		lock, unlock = f.mu.Lock, f.mu.Unlock
	}
	lock()
	defer unlock()
	fn()
}
