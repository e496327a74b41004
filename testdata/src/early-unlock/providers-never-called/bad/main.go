// This program shows a service that a container builds from constructors which main only lists.
package main

import (
	"context"
	"log"
	"time"

	"github.com/bsm/redislock"
	"gorm.io/gorm"

	"example.com/fixtures/early-unlock/providers-never-called/bad/till"
)

func main() { provide(newLocks, newUnits, till.New) }

func provide(constructors ...any) { log.Print(len(constructors)) }

type locks struct{ c *redislock.Client }

func newLocks(c *redislock.Client) till.Locks { return locks{c} }

func (l locks) Lock(ctx context.Context, key string) (func(context.Context) error, error) {
	held, err := l.c.Obtain(ctx, key, time.Minute, nil)
	if err != nil {
		return nil, err
	}
	return held.Release, nil
}

type units struct{ db *gorm.DB }

func newUnits(db *gorm.DB) till.Units { return units{db} }

func (u units) Do(fn func(*gorm.DB) error) error { return u.db.Transaction(fn) }
