// Package good shows goroutines under one lock that tick, report progress or drain a channel.
package good

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type Job struct {
	rs   *redsync.Redsync
	db   *sql.DB
	mu   sync.Mutex
	runs map[string]int
}

func (j *Job) with(id string, fn func(*redsync.Mutex) error) error {
	m := j.rs.NewMutex("job:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	return fn(m)
}

func (j *Job) work(id string) error {
	_, err := j.db.Exec("DELETE FROM jobs WHERE id = ?", id)
	return err
}

func (j *Job) Slow(id string) error {
	return j.with(id, func(m *redsync.Mutex) error {
		stop := make(chan struct{})
		defer close(stop)
		go func() {
			select {
			case <-stop:
			case <-time.After(time.Minute):
				fmt.Fprintf(os.Stderr, "%s is slow; its lock lasts until %v\n", id, m.Until())
			}
		}()
		return j.work(id)
	})
}

func (j *Job) count(id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.runs[id]++
}

func (j *Job) Counted(id string) error {
	return j.with(id, func(*redsync.Mutex) error {
		go j.count(id)
		return j.work(id)
	})
}

func (j *Job) Renewed(ctx context.Context, id string) error {
	return j.with(id, func(m *redsync.Mutex) error {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		go func() {
			for ctx.Err() == nil {
				time.Sleep(time.Second)
				if ok, err := m.ExtendContext(ctx); !ok {
					cancel(fmt.Errorf("job %s: %w", id, err))
				}
			}
		}()
		return j.work(id)
	})
}

func (j *Job) Requeued(id string) error {
	return j.with(id, func(*redsync.Mutex) error {
		go j.Slow(id)
		return nil
	})
}

func (j *Job) Feeder(id string, parts []string) error {
	return j.with(id, func(*redsync.Mutex) error {
		in := make(chan string)
		go func() {
			defer close(in)
			for _, p := range parts {
				in <- id + p
			}
		}()
		for p := range in {
			j.work(p)
		}
		return nil
	})
}

func (j *Job) Counter(id string, parts []string) error {
	return j.with(id, func(*redsync.Mutex) (first error) {
		errs := make(chan error)
		running := 0
		for _, p := range parts {
			running++
			go func() { errs <- j.work(p) }()
		}
		for ; running > 0; running-- {
			first = cmp.Or(first, <-errs)
		}
		return first
	})
}

func (j *Job) Futures(id string, parts []string) error {
	return j.with(id, func(*redsync.Mutex) (err error) {
		var all []chan error
		for _, p := range parts {
			done := make(chan error, 1)
			all = append(all, done)
			go func() { done <- j.work(p) }()
		}
		for _, done := range all {
			err = errors.Join(err, <-done)
		}
		return err
	})
}
