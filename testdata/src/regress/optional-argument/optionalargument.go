// Package optionalargument shows a callee that locks only for callers that bring no connection.
package optionalargument

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

type Migrator struct {
	mu sync.Mutex
	db *sql.DB
}

func (m *Migrator) open(ctx context.Context) (*sql.Conn, func() error, error) {
	m.mu.Lock()
	conn, err := m.db.Conn(ctx)
	if err != nil {
		m.mu.Unlock()
		return nil, nil, err
	}
	return conn, func() error {
		m.mu.Unlock()
		return conn.Close()
	}, nil
}

func (m *Migrator) ping(ctx context.Context, conn *sql.Conn) (err error) {
	if conn == nil {
		var done func() error
		if conn, done, err = m.open(ctx); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, done()) }()
	}
	return conn.PingContext(ctx)
}

func (m *Migrator) Ping(ctx context.Context) error { return m.ping(ctx, nil) }

func (m *Migrator) Up(ctx context.Context) error {
	conn, done, err := m.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(m.ping(ctx, conn), done())
}
