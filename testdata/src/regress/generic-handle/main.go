// Generic-handle shows a transaction that is returned as a type parameter.
package main

import (
	"context"
	"database/sql"
	"log"
)

type Driver[T any] struct {
	begin func(context.Context) (T, error)
	end   func(T) error
}

func (d *Driver[T]) open(ctx context.Context) (T, error) {
	tx, err := d.begin(ctx)
	if err != nil {
		return tx, err
	}
	return tx, nil
}

func (d *Driver[T]) Run(ctx context.Context) error {
	tx, err := d.open(ctx)
	if err != nil {
		return err
	}
	return d.end(tx)
}

func main() {
	db, err := sql.Open("driver", "")
	if err != nil {
		log.Fatal(err)
	}
	d := &Driver[*sql.Tx]{
		begin: func(ctx context.Context) (*sql.Tx, error) { return db.BeginTx(ctx, nil) },
		end:   func(tx *sql.Tx) error { return tx.Commit() },
	}
	log.Print(d.Run(context.Background()))
}
