// Package bad shows a constant key given to a wrapper around a gorm write of one user.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
	"gorm.io/gorm"
)

type User struct {
	ID   int64
	Name string
}

func Rename(ctx context.Context, locks *lockrt.Client, db *gorm.DB, u *User) error {
	return locks.Do(ctx, []string{"lock:user"}, func(ctx context.Context) error { // BUG: all users wait for one // want `^lock:user is one key for work on the entity u\.ID.*\(coarse-key\)$`
		return db.WithContext(ctx).Model(&User{}).Where("id = ?", u.ID).Update("name", u.Name).Error
	})
}
