// Package bad shows a handler that locks an earlier class than its middleware holds.
package bad

import (
	"net/http"

	"github.com/go-redsync/redsync/v4"
)

type Server struct{ rs *redsync.Redsync }

func (s *Server) serial(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		m := s.rs.NewMutex("activity_lock:" + r.PathValue("id"))
		if err := m.LockContext(r.Context()); err != nil {
			http.Error(w, "busy", http.StatusConflict)
			return
		}
		defer m.Unlock()
		next(w, r) // want `^Points_\* locked while activity_lock:\* is held.*\(class-order\)$`
	}
}

func (s *Server) draw(w http.ResponseWriter, r *http.Request) {
	m := s.rs.NewMutex("Points_" + r.FormValue("user"))
	if err := m.LockContext(r.Context()); err != nil {
		http.Error(w, "busy", http.StatusConflict)
		return
	}
	defer m.Unlock()
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) Routes(mux *http.ServeMux) {
	mux.HandleFunc("POST /draw/{id}", s.serial(s.draw))
}
