// Package selfwrapping shows a field that is replaced by a wrapper around its own value.
package selfwrapping

import (
	"net/http"
	"sync"
)

type Writer interface {
	http.ResponseWriter
	Status() int
}

type plain struct{ http.ResponseWriter }

func (*plain) Status() int { return http.StatusOK }

type Exchange struct {
	mu     sync.Mutex
	inner  plain
	Writer Writer
}

func (e *Exchange) Reset(w http.ResponseWriter) {
	e.inner.ResponseWriter = w
	e.Writer = &e.inner
}

func (e *Exchange) Redirect() { e.inner.ResponseWriter = e.Writer }

func (e *Exchange) Loop() { e.inner.ResponseWriter = &e.inner }

func (p *plain) Flush() { p.ResponseWriter.WriteHeader(http.StatusOK) }

func (e *Exchange) Finish() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.Writer.WriteHeader(e.Writer.Status())
	e.inner.Flush()
}
