// Package good shows goroutines joined by a closed channel, a semaphore, a helper and a pool object.
package good

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/go-redsync/redsync/v4"
	"golang.org/x/sync/errgroup"
)

type pool struct{ wg sync.WaitGroup }

func (p *pool) run(fn func()) {
	p.wg.Add(1)
	go func() {
		defer p.wg.Done()
		fn()
	}()
}

func (p *pool) wait() { p.wg.Wait() }

func parallel[T any](items []T, fn func(T) error) error {
	var g errgroup.Group
	g.SetLimit(4)
	for _, item := range items {
		g.Go(func() error { return fn(item) })
	}
	return g.Wait()
}

type Sync struct {
	rs *redsync.Redsync
	db *sql.DB
}

func (s *Sync) save(id string) error {
	_, err := s.db.Exec("UPDATE feeds SET seen = true WHERE id = ?", id)
	return err
}

func (s *Sync) with(id string, fn func() error) error {
	m := s.rs.NewMutex("feed:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}

func (s *Sync) Pool(id string, ids []string) error {
	return s.with(id, func() error {
		p := new(pool)
		for _, id := range ids {
			p.run(func() { s.save(id) })
		}
		p.wait()
		return nil
	})
}

func (s *Sync) Generic(id string, ids []string) error {
	return s.with(id, func() error { return parallel(ids, s.save) })
}

func (s *Sync) Closer(id string, ids []string) error {
	return s.with(id, func() (err error) {
		var wg sync.WaitGroup
		out := make(chan error)
		for _, id := range ids {
			wg.Go(func() { out <- s.save(id) })
		}
		go func() {
			wg.Wait()
			close(out)
		}()
		for e := range out {
			err = errors.Join(err, e)
		}
		return err
	})
}

func (s *Sync) Semaphore(id string, ids []string) error {
	return s.with(id, func() error {
		sem := make(chan struct{}, 4)
		for _, id := range ids {
			sem <- struct{}{}
			go func() {
				defer func() { <-sem }()
				s.save(id)
			}()
		}
		for range cap(sem) {
			sem <- struct{}{}
		}
		return nil
	})
}

func (s *Sync) async(id string) <-chan error {
	done := make(chan error, 1)
	go func() { done <- s.save(id) }()
	return done
}

func (s *Sync) Future(id string) error {
	return s.with(id, func() error {
		a, b := s.async(id), s.async(id+"/old")
		return errors.Join(<-a, <-b)
	})
}

func (s *Sync) Cancelled(ctx context.Context, id string) error {
	return s.with(id, func() error {
		done := s.async(id)
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			<-done
			return ctx.Err()
		}
	})
}
