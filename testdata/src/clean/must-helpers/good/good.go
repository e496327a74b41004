// Package good shows acquires checked by helpers that panic, exit or abort the request.
package good

import (
	"database/sql"
	"errors"
	"log"

	"github.com/go-redsync/redsync/v4"
)

type Request struct{ aborted bool }

func (r *Request) Check(err error) bool {
	r.aborted = err != nil
	return !r.aborted
}

func check(err error) {
	if err != nil {
		log.Fatalln(err)
	}
}

func assert(ok bool, why string) {
	if !ok {
		panic(why)
	}
}

func work(db *sql.DB, id string) { db.Exec("DELETE FROM jobs WHERE id = ?", id) }

func Fatal(rs *redsync.Redsync, db *sql.DB, id string) {
	m := rs.NewMutex("job:" + id)
	check(m.Lock())
	work(db, id)
	m.Unlock()
}

func Asserted(rs *redsync.Redsync, db *sql.DB, id string) {
	m := rs.NewMutex("job:" + id)
	assert(m.Lock() == nil, "busy")
	defer m.Unlock()
	work(db, id)
}

func Aborted(r *Request, rs *redsync.Redsync, db *sql.DB, id string) {
	m := rs.NewMutex("job:" + id)
	if !r.Check(m.Lock()) {
		return
	}
	defer m.Unlock()
	work(db, id)
}

func try(m *redsync.Mutex) (ok bool, err error) {
	err = m.TryLock()
	ok = err == nil
	if errors.Is(err, redsync.ErrFailed) {
		err = nil
	}
	return
}

func Either(rs *redsync.Redsync, db *sql.DB, id string) error {
	m := rs.NewMutex("job:" + id)
	ok, err := try(m)
	if ok {
		defer m.Unlock()
		work(db, id)
	}
	return err
}

func Chained(rs *redsync.Redsync, db *sql.DB, id string) error {
	a, b := rs.NewMutex("wallet:"+id), rs.NewMutex("stock:"+id)
	err := a.Lock()
	if err == nil {
		defer a.Unlock()
		err = b.Lock()
	}
	if err == nil {
		defer b.Unlock()
		work(db, id)
	}
	return err
}

func BothTried(rs *redsync.Redsync, db *sql.DB, id string) error {
	a, b := rs.NewMutex("wallet:"+id), rs.NewMutex("stock:"+id)
	errA, errB := a.TryLock(), b.TryLock()
	if errA == nil {
		defer a.Unlock()
	}
	if errB == nil {
		defer b.Unlock()
	}
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	work(db, id)
	return nil
}

func ServesStale(rs *redsync.Redsync, db *sql.DB, id string) (s string, err error) {
	m := rs.NewMutex("job:" + id)
	if m.TryLock() == nil {
		work(db, id)
		m.Unlock()
	}
	err = db.QueryRow("SELECT body FROM pages WHERE id = ?", id).Scan(&s)
	return s, err
}
