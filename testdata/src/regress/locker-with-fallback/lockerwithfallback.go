// Package lockerwithfallback shows a keyed locker that falls back to mutexes when Redis is down,
// with a renewer, a background release and a pipe.
package lockerwithfallback

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"sync"

	"github.com/go-redsync/redsync/v4"
)

type LocalLocker struct {
	mu      sync.Mutex
	entries map[string]*entry
}

type entry struct {
	sync.Mutex
	users int
}

func (l *LocalLocker) Lock(key string) {
	l.mu.Lock()
	e, ok := l.entries[key]
	if !ok {
		e = &entry{}
		l.entries[key] = e
	}
	e.users++
	l.mu.Unlock()
	e.Lock()
}

func (l *LocalLocker) Unlock(key string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	e, ok := l.entries[key]
	if !ok {
		return errors.New("not locked")
	}
	e.Unlock()
	return nil
}

type Locker struct {
	rs       *redsync.Redsync
	down     func() bool
	fallback *LocalLocker
	held     map[string]*redsync.Mutex
	db       *sql.DB
}

func (l *Locker) Lock(ctx context.Context, key string) error {
	if l.down() {
		l.fallback.Lock(key)
		return nil
	}
	m := l.rs.NewMutex("shop:" + key)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	l.held[key] = m
	return nil
}

func (l *Locker) Unlock(key string) error {
	if l.down() {
		return l.fallback.Unlock(key)
	}
	m, ok := l.held[key]
	if !ok {
		return nil
	}
	_, err := m.Unlock()
	return err
}

func (l *Locker) Extend(key string) { l.db.Exec("UPDATE leases SET until = now() WHERE key = ?", key) }

func Export(ctx context.Context, l *Locker, id string, out io.Writer) error {
	if err := l.Lock(ctx, "export:"+id); err != nil {
		return err
	}
	defer l.Unlock("export:" + id)
	go l.Extend("export:" + id)
	r, w := io.Pipe()
	go func() {
		defer w.Close()
		io.WriteString(w, id)
	}()
	_, err := io.Copy(out, r)
	return err
}

func startImport(ctx context.Context, l *Locker, id string, done <-chan struct{}) error {
	if err := l.Lock(ctx, "import:"+id); err != nil {
		return err
	}
	go func() {
		<-done
		l.Unlock("import:" + id)
	}()
	return nil
}

func Import(ctx context.Context, l *Locker, id string, done <-chan struct{}) error {
	if err := startImport(ctx, l, id, done); err != nil {
		return err
	}
	_, err := l.db.Exec("INSERT INTO requests VALUES (?)", id)
	return err
}

func Purge(ctx context.Context, l *Locker, id string) error {
	if err := l.Lock(ctx, "purge:"+id); err != nil {
		return err
	}
	if _, err := l.db.Exec("DELETE FROM exports WHERE id = ?", id); err != nil {
		return err // want `^returns with .*purge:\* held.*\(lock-leak\)$`
	}
	return l.Unlock("purge:" + id)
}
