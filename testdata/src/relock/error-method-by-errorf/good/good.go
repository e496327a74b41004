// Package good shows a value printed by %p and %T, which call no method.
package good

import (
	"fmt"
	"strings"
	"sync"
)

type Failures struct {
	mu  sync.Mutex
	all []string
}

func (f *Failures) Error() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return strings.Join(f.all, "; ")
}

func (f *Failures) Add(s string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.all) > 9 {
		return fmt.Errorf("too many failures in %T %p", f, f)
	}
	f.all = append(f.all, s)
	return nil
}
