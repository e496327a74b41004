// Package bad shows a Write method that locks, reached by fmt.Fprintf under the lock.
package bad

import (
	"bytes"
	"fmt"
	"sync"
	"time"
)

type File struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (f *File) Write(b []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.buf.Write(b)
}

func (f *File) Rotate() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.buf.Reset()
	fmt.Fprintf(f, "opened %v\n", time.Now()) // BUG: calls Write // want `^f\.mu locked again while it is held.*\(relock\)$`
}
