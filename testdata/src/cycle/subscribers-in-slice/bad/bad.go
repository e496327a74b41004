// Package bad shows subscribers kept in a map by id and notified under the lock that Unsubscribe
// takes.
package bad

import "sync"

type Subscriber interface{ Notify(string) }

type Feed struct {
	mu   sync.RWMutex
	subs map[int]Subscriber
}

func (f *Feed) Subscribe(id int, s Subscriber) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.subs[id] = s
}

func (f *Feed) Unsubscribe(id int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.subs, id)
}

func (f *Feed) Publish(msg string) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	for _, s := range f.subs {
		s.Notify(msg)
	}
}

type Tab struct {
	mu    sync.Mutex
	id    int
	feed  *Feed
	lines []string
}

func Open(f *Feed, id int) *Tab {
	t := &Tab{id: id, feed: f}
	f.Subscribe(id, t)
	return t
}

func (t *Tab) Notify(msg string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines = append(t.lines, msg)
}

func (t *Tab) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines = nil
	t.feed.Unsubscribe(t.id) // BUG: tab then feed; Publish does the reverse // want `^bad\.Feed\.mu locked while bad\.Tab\.mu is held.*\(cycle\)$`
}
