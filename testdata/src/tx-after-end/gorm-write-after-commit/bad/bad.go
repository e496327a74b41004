// Package bad shows a gorm write on the transaction handle after Commit.
package bad

import "gorm.io/gorm"

type Ticket struct {
	ID    int64
	Title string
}

type Visit struct{ TicketID int64 }

type Desk struct{ db *gorm.DB }

func (d *Desk) Open(title string) error {
	tx := d.db.Begin()
	if tx.Error != nil {
		return tx.Error
	}
	ticket := Ticket{Title: title}
	if err := tx.Create(&ticket).Error; err != nil {
		tx.Rollback()
		return err
	}
	if err := tx.Commit().Error; err != nil {
		return err
	}
	return tx.Create(&Visit{TicketID: ticket.ID}).Error // BUG: tx has been committed // want `^the transaction is used after it was committed.*\(tx-after-end\)$`
}
