// Package good shows statements on a replica or another shard while a transaction is open.
package good

import (
	"database/sql"
	"log"
)

type Cluster struct{ primary, replica *sql.DB }

func open(dsn string) *sql.DB {
	db, err := sql.Open("pgx", dsn)
	if err != nil {
		log.Fatal(err)
	}
	return db
}

func New(a, b string) *Cluster { return &Cluster{primary: open(a), replica: open(b)} }

func (c *Cluster) db(write bool) *sql.DB {
	if write {
		return c.primary
	}
	return c.replica
}

func (c *Cluster) Copy() error {
	tx, err := c.db(true).Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	var n int
	if err := c.db(false).QueryRow("SELECT count(*) FROM t").Scan(&n); err != nil {
		return err
	}
	return tx.Commit()
}

func Everywhere(shards []*sql.DB) error {
	var txs []*sql.Tx
	defer func() {
		for _, tx := range txs {
			tx.Rollback()
		}
	}()
	for _, db := range shards {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		txs = append(txs, tx)
		if _, err := tx.Exec("DELETE FROM t"); err != nil {
			return err
		}
	}
	for _, tx := range txs {
		if err := tx.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func Move(pools map[string]*sql.DB) error {
	tx, err := pools["orders"].Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := pools["audit"].Exec("INSERT INTO moves DEFAULT VALUES"); err != nil {
		return err
	}
	return tx.Commit()
}
