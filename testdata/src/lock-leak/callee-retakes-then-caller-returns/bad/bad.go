// Package bad shows a caller that forgets that its callee retakes the lock.
package bad

import (
	"os"
	"sync"
)

type Log struct {
	mu sync.Mutex
	f  *os.File
}

func (l *Log) syncUnlocked() error {
	l.mu.Unlock()
	defer l.mu.Lock()
	return l.f.Sync()
}

func (l *Log) Append(b []byte) error {
	l.mu.Lock()
	l.f.Write(b)
	if err := l.syncUnlocked(); err != nil {
		return err // BUG: held again // want `^returns with l\.mu held.*\(lock-leak\)$`
	}
	l.mu.Unlock()
	return nil
}
