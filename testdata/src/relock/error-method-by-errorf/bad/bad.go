// Package bad shows an Error method that locks, reached by fmt.Errorf.
package bad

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
		return fmt.Errorf("too many failures: %w", f) // BUG: calls Error // want `^f\.mu locked again while it is held.*\(relock\)$`
	}
	f.all = append(f.all, s)
	return nil
}
