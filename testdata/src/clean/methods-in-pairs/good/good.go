// Package good shows lock and unlock in different methods of one protocol, and a lock passed between
// goroutines.
package good

import (
	"io"
	"sync"
)

type Flusher struct {
	mu     sync.Mutex
	buf    []byte
	paused bool
}

func (f *Flusher) Pause() {
	if f.paused {
		return
	}
	f.mu.Lock()
	f.paused = true
}

func (f *Flusher) Resume() {
	if f.paused {
		f.paused = false
		f.mu.Unlock()
	}
}

func (f *Flusher) flushAndUnlock(w io.Writer) error {
	buf := f.buf
	f.buf = nil
	f.mu.Unlock()
	_, err := w.Write(buf)
	return err
}

func (f *Flusher) Add(w io.Writer, b []byte) error {
	f.mu.Lock()
	f.buf = append(f.buf, b...)
	switch {
	case len(f.buf) > 1<<20:
		return f.flushAndUnlock(w)
	case len(f.buf) > 1<<10:
		go f.flushAndUnlock(w)
		return nil
	}
	f.mu.Unlock()
	return nil
}

func (f *Flusher) lockIfFull() (n int, ok bool) {
	f.mu.Lock()
	if n = len(f.buf); n == 0 {
		f.mu.Unlock()
	}
	return n, n > 0
}

func (f *Flusher) Drain(w io.Writer) {
	for {
		if _, ok := f.lockIfFull(); !ok {
			return
		}
		f.flushAndUnlock(w)
	}
}

func (f *Flusher) take() []byte {
	f.mu.Lock()
	if len(f.buf) == 0 {
		f.mu.Unlock()
		return nil
	}
	return make([]byte, len(f.buf))
}

func (f *Flusher) Copy() []byte {
	out := f.take()
	if out != nil {
		copy(out, f.buf)
		f.mu.Unlock()
	}
	return out
}

type Entry struct {
	sync.Mutex
	dead bool
}

func Live(m *sync.Map, key string, fn func()) {
	var e *Entry
	for {
		v, _ := m.LoadOrStore(key, &Entry{})
		e = v.(*Entry)
		e.Lock()
		if !e.dead {
			break
		}
		e.Unlock()
	}
	defer e.Unlock()
	fn()
}
