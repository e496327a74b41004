// Package runs shows queries that are built on the pool and never run there.
package runs

import (
	"gorm.io/gorm"
)

type Shop struct{ g *gorm.DB }

func (s *Shop) Purge() error {
	return s.g.Transaction(func(tx *gorm.DB) error {
		sub := s.g.Table("a").Select("id").Where("x = 1")
		stmt := s.g.Session(&gorm.Session{DryRun: true}).Find(&[]int{}).Statement
		_ = stmt
		_ = s.g.ToSQL(func(d *gorm.DB) *gorm.DB { return d.Find(&[]int{}) })
		return tx.Where("id in (?)", sub).Delete(&struct{}{}).Error
	})
}
