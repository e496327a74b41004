// Package good shows goroutines that start before the lock or after its release, or that only log
// through an interface.
package good

import (
	"database/sql"
	"sync"

	"github.com/go-redsync/redsync/v4"
)

type Logger interface{ Infof(string, ...any) }

type Counter interface{ Inc(label string) }

type Orders struct {
	rs      *redsync.Redsync
	db      *sql.DB
	log     Logger
	metrics Counter
}

func (o *Orders) touch(id string) { o.db.Exec("UPDATE orders SET seen = true WHERE id = ?", id) }

func (o *Orders) Deferred(id string) (err error) {
	defer func() {
		if err == nil {
			go o.touch(id)
		}
	}()
	m := o.rs.NewMutex("order:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	o.touch(id)
	return nil
}

func (o *Orders) Logs(id string) error {
	m := o.rs.NewMutex("order:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	o.log.Infof("closing %s", id)
	go func() {
		o.log.Infof("closed %s", id)
		o.metrics.Inc("closed")
	}()
	o.touch(id)
	return nil
}

func (o *Orders) ReleasesLater(id string) error {
	m := o.rs.NewMutex("order:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer func() { go m.Unlock() }()
	o.touch(id)
	return nil
}

func (o *Orders) LastOneOut(id string, parts []string) error {
	m := o.rs.NewMutex("order:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	var wg sync.WaitGroup
	for _, p := range parts {
		wg.Go(func() { o.touch(p) })
	}
	go func() {
		wg.Wait()
		m.Unlock()
	}()
	return nil
}

func (o *Orders) Workers(id string, parts []string) error {
	m := o.rs.NewMutex("order:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	in, done := make(chan string), make(chan struct{})
	for range 2 {
		go func() {
			for p := range in {
				o.touch(p)
			}
			done <- struct{}{}
		}()
	}
	for _, p := range parts {
		in <- p
	}
	close(in)
	<-done
	<-done
	return nil
}
