// Package bad shows a handler that locks and unlocks inside a middleware's transaction.
package bad

import (
	"context"
	"net/http"

	"github.com/go-redsync/redsync/v4"
	"gorm.io/gorm"
)

type txKey struct{}

func transactional(db *gorm.DB, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		db.Transaction(func(tx *gorm.DB) error {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), txKey{}, tx))) // want `^poll:\*.*\(early-unlock\)$`
			return nil
		})
	})
}

type votes struct{ rs *redsync.Redsync }

func (v votes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m := v.rs.NewMutex("poll:" + r.PathValue("id"))
	if m.Lock() != nil {
		return
	}
	defer m.Unlock()
	r.Context().Value(txKey{}).(*gorm.DB).Exec("UPDATE polls SET n = n + 1 WHERE id = ?", r.PathValue("id"))
}

func Handler(db *gorm.DB, rs *redsync.Redsync) http.Handler {
	return transactional(db, votes{rs})
}
