// Package good shows waits whose lock is released for them, or whose answerers lock only another
// instance.
package good

import "sync"

type Worker struct {
	mu   sync.Mutex
	cond *sync.Cond
	done chan struct{}
	busy int
}

func NewWorker() *Worker {
	w := &Worker{done: make(chan struct{})}
	w.cond = sync.NewCond(&w.mu)
	return w
}

func (w *Worker) Run(job func()) {
	job()
	w.mu.Lock()
	w.busy--
	close(w.done)
	w.cond.Broadcast()
	w.mu.Unlock()
}

func (w *Worker) Finished() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}

func (w *Worker) unlocked(fn func()) {
	w.mu.Unlock()
	defer w.mu.Lock()
	fn()
}

func (w *Worker) Join() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unlocked(func() { <-w.done })
	for w.busy > 0 {
		w.cond.Wait()
	}
}

type Limiter struct {
	mu    sync.Mutex
	slots chan struct{}
	n     int
}

func NewLimiter() *Limiter { return &Limiter{slots: make(chan struct{}, 8)} }

func (l *Limiter) Enter() {
	l.slots <- struct{}{}
	l.mu.Lock()
	l.n++
	l.mu.Unlock()
}

func (l *Limiter) Leave() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.n--
	<-l.slots
}

type Table struct {
	mu   sync.RWMutex
	rows []int
}

func (t *Table) Set(rows []int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rows = rows
}

func (t *Table) Broadcast(copies []*Table) {
	t.mu.RLock()
	rows := t.rows
	t.mu.RUnlock()
	var wg sync.WaitGroup
	for _, c := range copies {
		wg.Go(func() { c.Set(rows) })
	}
	wg.Wait()
}

type Service struct {
	life  sync.Mutex
	state sync.Mutex
	wg    sync.WaitGroup
	quit  chan struct{}
	n     int
}

func (s *Service) Start() {
	s.life.Lock()
	defer s.life.Unlock()
	s.quit = make(chan struct{})
	s.wg.Go(func() {
		<-s.quit
		s.state.Lock()
		s.n = 0
		s.state.Unlock()
	})
}

func (s *Service) Stop() {
	s.life.Lock()
	defer s.life.Unlock()
	close(s.quit)
	s.wg.Wait()
}
