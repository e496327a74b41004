// Package good shows uses of the pool that run nothing on it: a subquery, Rebind, Stats and a rebound
// statement.
package good

import (
	"log"

	"github.com/jmoiron/sqlx"
	"gorm.io/gorm"
)

func Subquery(db *gorm.DB) error {
	return db.Transaction(func(tx *gorm.DB) error {
		old := db.Table("users").Select("id").Where("seen < now()")
		return tx.Exec("DELETE FROM posts WHERE author IN (?)", old).Error
	})
}

func Rebind(db *sqlx.DB, stmt *sqlx.Stmt) error {
	tx, err := db.Beginx()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	log.Print(db.Stats().InUse)
	tx.MustExec(db.Rebind("DELETE FROM posts WHERE id = ?"), 1)
	tx.Stmtx(stmt).MustExec(2)
	return tx.Commit()
}

type Repo struct{ db *gorm.DB }

func (r Repo) With(tx *gorm.DB) Repo { r.db = tx; return r }

func (r Repo) Delete(id int) error { return r.db.Exec("DELETE FROM posts WHERE id = ?", id).Error }

func (r Repo) pick(tx ...*gorm.DB) *gorm.DB {
	if len(tx) > 0 && tx[0] != nil {
		return tx[0]
	}
	return r.db
}

func (r Repo) Touch(id int, tx ...*gorm.DB) error {
	return r.pick(tx...).Exec("UPDATE posts SET n = 1 WHERE id = ?", id).Error
}

func (r Repo) Both() error {
	return r.db.Transaction(func(tx *gorm.DB) error {
		if err := r.Touch(1, tx); err != nil {
			return err
		}
		return r.With(tx).Delete(2)
	})
}
