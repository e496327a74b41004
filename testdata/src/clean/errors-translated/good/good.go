// Package good shows acquire errors that pass through wrappers, joins, type assertions and predicates.
package good

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-redsync/redsync/v4"
)

type Error struct {
	Op  string
	Err error
}

func (e *Error) Error() string { return e.Op + ": " + e.Err.Error() }

func wrap(op string, err error) error {
	if err != nil {
		return &Error{op, err}
	}
	return nil
}

func annotate(err *error, op string) {
	if *err != nil {
		*err = fmt.Errorf("%s: %w", op, *err)
	}
}

func failed(w http.ResponseWriter, err error) bool {
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
	}
	return err != nil
}

type Jobs struct {
	rs  *redsync.Redsync
	db  *sql.DB
	err error
}

func (j *Jobs) work(id string) { j.db.Exec("DELETE FROM jobs WHERE id = ?", id) }

func (j *Jobs) lock(m *redsync.Mutex) (err error) {
	defer annotate(&err, "lock")
	return wrap("redis", m.Lock())
}

func (j *Jobs) Wrapped(id string) error {
	m := j.rs.NewMutex("job:" + id)
	if err := j.lock(m); err != nil {
		return err
	}
	defer m.Unlock()
	j.work(id)
	return nil
}

func (j *Jobs) Predicate(w http.ResponseWriter, id string) {
	m := j.rs.NewMutex("job:" + id)
	if failed(w, m.Lock()) {
		return
	}
	defer m.Unlock()
	j.work(id)
}

func (j *Jobs) Sticky(id string) {
	m := j.rs.NewMutex("job:" + id)
	if j.err = m.Lock(); j.err != nil {
		return
	}
	defer m.Unlock()
	j.work(id)
}

func (j *Jobs) TypeSwitch(id string) error {
	m := j.rs.NewMutex("job:" + id)
	switch err := m.Lock().(type) {
	case nil:
	case *redsync.ErrTaken:
		return nil
	default:
		return err
	}
	defer m.Unlock()
	j.work(id)
	return nil
}

func (j *Jobs) IsNil(id string) error {
	m := j.rs.NewMutex("job:" + id)
	if err := m.Lock(); !errors.Is(err, nil) {
		return err
	}
	defer m.Unlock()
	j.work(id)
	return nil
}

func retry(n int, fn func() error) error {
	var errs []error
	for range n {
		err := fn()
		if err == nil {
			return nil
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (j *Jobs) Collected(id string) error {
	m := j.rs.NewMutex("job:" + id)
	if err := retry(3, m.TryLock); err != nil {
		return err
	}
	defer m.Unlock()
	j.work(id)
	return nil
}

func (j *Jobs) Message(id string) string {
	m := j.rs.NewMutex("job:" + id)
	problem := ""
	if m.Lock() != nil {
		problem = "busy"
	}
	if problem != "" {
		return problem
	}
	defer m.Unlock()
	j.work(id)
	return ""
}
