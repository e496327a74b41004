// Package bad shows an HTTP error with no return after it.
package bad

import (
	"context"
	"net/http"

	"go.etcd.io/etcd/client/v3/concurrency"
	"gorm.io/gorm"
)

func Handler(s *concurrency.Session, db *gorm.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		m := concurrency.NewMutex(s, "/page/"+r.PathValue("id"))
		if err := m.TryLock(r.Context()); err != nil { // BUG: falls through // want `^locking /page/\* can fail.*\(unchecked-lock\)$`
			http.Error(w, "busy", http.StatusConflict)
		}
		defer m.Unlock(context.Background())
		db.Exec("DELETE FROM pages WHERE id = ?", r.PathValue("id"))
	}
}
