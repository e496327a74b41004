// Package bad shows a gorm transaction whose deferred rollback covers panics but not an early
// return.
package bad

import (
	"errors"

	"gorm.io/gorm"
)

type Team struct {
	ID             int64
	Members, Limit int
}

type Teams struct{ db *gorm.DB }

func (s *Teams) Join(id int64) error {
	tx := s.db.Begin()
	if tx.Error != nil {
		return tx.Error
	}
	defer func() {
		if r := recover(); r != nil {
			tx.Rollback()
			panic(r)
		}
	}()
	var team Team
	if err := tx.First(&team, id).Error; err != nil {
		tx.Rollback()
		return err
	}
	if team.Members >= team.Limit {
		return errors.New("team is full") // BUG: the transaction stays open // want `^this path leaves the transaction.*\(tx-leak\)$`
	}
	team.Members++
	if err := tx.Save(&team).Error; err != nil {
		tx.Rollback()
		return err
	}
	return tx.Commit().Error
}
