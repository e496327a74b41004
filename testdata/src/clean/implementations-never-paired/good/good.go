// Package good shows implementations of one interface that call back, but that this field is never
// given.
package good

import (
	"fmt"
	"io"
	"os"
	"sync"
)

type Sink interface{ Put(string) }

type stdout struct{}

func (stdout) Put(s string) { fmt.Println(s) }

type Journal struct {
	mu  sync.Mutex
	out Sink
}

func NewJournal() *Journal { return &Journal{out: stdout{}} }

func (j *Journal) Put(s string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.out.Put(s)
}

type Batcher struct {
	mu  sync.Mutex
	out Sink
}

func NewBatcher() Sink { return &Batcher{out: NewJournal()} }

func (b *Batcher) Put(s string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.out.Put(s)
}

type Handler struct {
	mu *sync.Mutex
	w  io.Writer
}

func (h *Handler) Write(b []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.w.Write(b)
}

func Synced(w io.Writer) io.Writer { return &Handler{new(sync.Mutex), w} }

func Twice() { fmt.Fprintln(Synced(Synced(os.Stdout)), "ready") }
