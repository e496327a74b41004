// Package good shows two instances of one type whose callbacks differ, and only the unlocked one calls
// back.
package good

import "sync"

type List struct {
	mu    sync.Mutex
	items []string
	onAdd func(string)
}

func (l *List) OnAdd(fn func(string)) { l.onAdd = fn }

func (l *List) Add(s string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, s)
	if l.onAdd != nil {
		l.onAdd(s)
	}
}

type App struct{ inbox, history *List }

func New() *App {
	a := &App{inbox: &List{}, history: &List{}}
	a.inbox.OnAdd(a.history.Add)
	return a
}

func (a *App) Receive(s string) { a.inbox.Add(s) }
