// Package joiningalist shows an object that locks a list to join it, after it has been seen not to be a member.
package joiningalist

import "sync"

type Worker struct {
	sync.Mutex
	jobs int
}

type seat struct{ worker *Worker }

type Roster struct {
	mu    sync.Mutex
	seats []seat
}

func (r *Roster) add(w *Worker) {
	r.mu.Lock()
	r.seats = append(r.seats, seat{w})
	r.mu.Unlock()
}

func (r *Roster) Enrol(w *Worker) {
	r.mu.Lock()
	for _, s := range r.seats {
		if s.worker == w {
			r.mu.Unlock()
			return
		}
	}
	r.mu.Unlock()
	w.Lock()
	defer w.Unlock()
	r.add(w)
}

func (r *Roster) Dismiss() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.seats {
		s.worker.Lock()
		s.worker.jobs = 0
		s.worker.Unlock()
	}
}
