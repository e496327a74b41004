// Package waits shows waits under the lock of an object next to the channel's own.
package waits

import (
	"sync"
	"time"
)

type server struct {
	mu sync.Mutex
	w  *worker
	n  int
}

func (s *server) tick() { s.mu.Lock(); s.n++; s.mu.Unlock() }

func (s *server) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w.stop() // want `\(relock\)$`
}

type worker struct {
	srv  *server
	quit chan struct{}
	done chan struct{}
}

func (w *worker) run() {
	defer close(w.done)
	for {
		select {
		case <-w.quit:
			return
		case <-time.After(time.Second):
			w.srv.tick()
		}
	}
}

func (w *worker) stop() { close(w.quit); <-w.done }

func NewServer() *server {
	s := &server{}
	s.w = &worker{srv: s, quit: make(chan struct{}), done: make(chan struct{})}
	go s.w.run()
	return s
}

type actor struct {
	mu   sync.Mutex
	reqs chan request
	n    int
}

func (a *actor) loop() {
	for r := range a.reqs {
		a.mu.Lock()
		n := a.n
		a.mu.Unlock()
		r.reply <- n
	}
}

func (a *actor) Ask() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	r := request{reply: make(chan int)}
	a.reqs <- r
	return <-r.reply // want `\(relock\)$`
}

type request struct{ reply chan int }

func NewActor() *actor { a := &actor{reqs: make(chan request, 8)}; go a.loop(); return a }

type watcher struct {
	events chan string
}

func (w *watcher) Events() <-chan string { return w.events }

type store struct {
	mu       sync.Mutex
	watchers []*watcher
	data     map[string]string
}

func (s *store) Watch() *watcher {
	w := &watcher{events: make(chan string)}
	s.mu.Lock()
	s.watchers = append(s.watchers, w)
	s.mu.Unlock()
	return w
}

func (s *store) Get(k string) string { s.mu.Lock(); defer s.mu.Unlock(); return s.data[k] }

func (s *store) Put(k, v string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.data[k] = v
	for _, w := range s.watchers {
		w.events <- k // want `\(relock\)$`
	}
}

func Follow(s *store) {
	w := s.Watch()
	for k := range w.Events() {
		println(s.Get(k))
	}
}

type ringBuf struct {
	mu   sync.Mutex
	cond *sync.Cond
	n    int
}

func (b *ringBuf) take() {
	b.mu.Lock()
	for b.n == 0 {
		b.cond.Wait()
	}
	b.n--
	b.mu.Unlock()
}

func (b *ringBuf) put() { b.mu.Lock(); b.n++; b.cond.Signal(); b.mu.Unlock() }

type logger struct {
	mu  sync.Mutex
	buf *ringBuf
}

func (l *logger) Write() { l.mu.Lock(); defer l.mu.Unlock(); l.buf.put() }

func (l *logger) Read() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.buf.take() // want `\(relock\)$`
}

func NewLogger() *logger {
	b := &ringBuf{}
	b.cond = sync.NewCond(&b.mu)
	return &logger{buf: b}
}

type counter struct {
	mu sync.RWMutex
	n  int
}

func (r *counter) Set() { r.mu.Lock(); r.n++; r.mu.Unlock() }

func (r *counter) Sum() int {
	r.mu.RLock()
	defer r.mu.RUnlock()
	c := make(chan int)
	go func() { r.mu.RLock(); n := r.n; r.mu.RUnlock(); c <- n }()
	return <-c // want `\(relock\)$`
}

type broker struct {
	mu   sync.RWMutex
	subs map[int]chan int
}

func (b *broker) Sub(id int) chan int {
	b.mu.Lock()
	defer b.mu.Unlock()
	ch := make(chan int)
	b.subs[id] = ch
	return ch
}

func (b *broker) Unsub(id int) { b.mu.Lock(); delete(b.subs, id); b.mu.Unlock() }

func (b *broker) Pub(v int) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, ch := range b.subs {
		ch <- v // want `\(relock\)$`
	}
}

func (b *broker) Listen(id int) {
	ch := b.Sub(id)
	for v := range ch {
		if v == 0 {
			b.Unsub(id + 1)
		}
	}
}

type manager struct {
	mu sync.Mutex
	ws map[string]*prober
}

func (m *manager) Add(n string) {
	w := &prober{m: m, stop: make(chan struct{}), done: make(chan struct{})}
	m.mu.Lock()
	m.ws[n] = w
	m.mu.Unlock()
	go w.run()
}

func (m *manager) report() { m.mu.Lock(); m.mu.Unlock() }

func (m *manager) Remove(n string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w := m.ws[n]
	close(w.stop)
	<-w.done // want `\(relock\)$`
}

func (m *manager) Each(f func(string) error) error {
	do := func(n string) error {
		m.mu.Lock()
		if err := f(n); err != nil {
			return err // want `\(lock-leak\)$`
		}
		m.mu.Unlock()
		return nil
	}
	return do("a")
}

type prober struct {
	m    *manager
	stop chan struct{}
	done chan struct{}
}

func (w *prober) probe() { w.m.report() }

func (w *prober) run() {
	defer close(w.done)
	for {
		select {
		case <-w.stop:
			return
		default:
			w.probe()
		}
	}
}
