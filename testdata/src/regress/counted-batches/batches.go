// Package batches shows transactions that a loop begins and commits by a count.
package batches

import (
	"database/sql"

	"gorm.io/gorm"
)

type Importer struct {
	db *sql.DB
	g  *gorm.DB
}

func (s *Importer) Count(ids []int) {
	var tx *sql.Tx
	n := 0
	for _, id := range ids {
		if n == 0 {
			var err error
			if tx, err = s.db.Begin(); err != nil {
				return
			}
		}
		tx.Exec("x", id)
		n++
		if n >= 1000 {
			tx.Commit()
			n = 0
		}
	}
	if n > 0 {
		tx.Commit()
	}
}

func (s *Importer) Modulo(ids []int) {
	var tx *gorm.DB
	for i, id := range ids {
		if i%100 == 0 {
			tx = s.g.Begin()
		}
		tx.Create(id)
		if i%100 == 99 || i == len(ids)-1 {
			tx.Commit()
		}
	}
}

func (s *Importer) Failing(ids []int) error {
	var tx *gorm.DB
	for i, id := range ids {
		if i%100 == 0 {
			tx = s.g.Begin()
		}
		if err := tx.Create(id).Error; err != nil {
			return err // want `\(tx-leak\)$`
		}
		if i%100 == 99 || i == len(ids)-1 {
			tx.Commit()
		}
	}
	return nil
}
