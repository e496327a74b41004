// Package good shows gorm's manual form with recover, savepoints, sessions and errors read after the
// end.
package good

import (
	"log"

	"gorm.io/gorm"
)

func Manual(db *gorm.DB) error {
	tx := db.Begin()
	defer func() {
		if r := recover(); r != nil {
			tx.Rollback()
		}
	}()
	if err := tx.Error; err != nil {
		return err
	}
	tx.SavePoint("a")
	if tx.Exec("DELETE FROM a").Error != nil {
		tx.RollbackTo("a")
	}
	tx = tx.Session(&gorm.Session{SkipHooks: true})
	if res := tx.Exec("DELETE FROM b"); res.Error != nil {
		res.Rollback()
		return res.Error
	}
	tx.Commit()
	return tx.Error
}

func Shadow(db *gorm.DB) error {
	err := db.Transaction(func(db *gorm.DB) error {
		return db.Transaction(func(db *gorm.DB) error { return db.Exec("DELETE FROM a").Error })
	})
	if err != nil {
		return err
	}
	return db.Exec("VACUUM").Error
}

func Optional(db *gorm.DB, atomically bool) error {
	if atomically {
		db = db.Begin()
		defer db.Rollback()
	}
	if err := db.Exec("DELETE FROM a").Error; err != nil {
		return err
	}
	if atomically {
		return db.Commit().Error
	}
	return nil
}

func DryRun(db *gorm.DB) error {
	return db.Transaction(func(tx *gorm.DB) error {
		log.Print(db.ToSQL(func(q *gorm.DB) *gorm.DB { return q.Exec("DELETE FROM a") }))
		return tx.Scopes(func(q *gorm.DB) *gorm.DB { return q.Where(db.Where("a = 1").Or("b = 2")) }).Table("a").Delete(nil).Error
	})
}

type Repo struct{ db *gorm.DB }

func (r *Repo) Swapped(fn func() error) error {
	pool := r.db
	defer func() { r.db = pool }()
	return pool.Transaction(func(tx *gorm.DB) error {
		r.db = tx
		return fn()
	})
}

func (r *Repo) clear() error { return r.db.Exec("DELETE FROM a").Error }

func (r *Repo) Clear() error {
	if err := r.Swapped(r.clear); err != nil {
		return err
	}
	return r.clear()
}
