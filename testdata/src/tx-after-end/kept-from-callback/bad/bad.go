// Package bad shows a transaction kept from a callback and used after it.
package bad

import "gorm.io/gorm"

type Repo struct{ db *gorm.DB }

func (r *Repo) Add(name string) error { return r.db.Exec("INSERT INTO tags VALUES (?)", name).Error }

func Create(db *gorm.DB, name string) error {
	var repo *Repo
	err := db.Transaction(func(tx *gorm.DB) error {
		repo = &Repo{tx}
		return repo.Add(name)
	})
	if err != nil {
		return err
	}
	return repo.Add(name + "-draft") // BUG: the transaction has committed // want `^the transaction is used after it was committed.*\(tx-after-end\)$`
}
