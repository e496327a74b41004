// Package good shows callbacks that are only built, stored or sent under the lock that they take.
package good

import (
	"context"
	"iter"
	"log"
	"net/http"
	"runtime"
	"sync"
	"time"
)

type Loop struct {
	mu     sync.Mutex
	tasks  chan func()
	timer  *time.Timer
	routes *http.ServeMux
	n      int
}

func (l *Loop) bump() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.n++
}

func (l *Loop) Arm(ctx context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = time.AfterFunc(time.Second, l.bump)
	context.AfterFunc(ctx, l.bump)
	l.routes.HandleFunc("/bump", func(http.ResponseWriter, *http.Request) { l.bump() })
	runtime.SetFinalizer(l, (*Loop).bump)
	select {
	case l.tasks <- l.bump:
	default:
	}
}

func (l *Loop) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		l.mu.Lock()
		n := l.n
		l.mu.Unlock()
		yield(n)
	}
}

func (l *Loop) View() (iter.Seq[int], func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.all(), sync.OnceFunc(l.bump)
}

func (l *Loop) Later() {
	var after []func()
	defer func() {
		for _, fn := range after {
			fn()
		}
	}()
	l.mu.Lock()
	defer l.mu.Unlock()
	after = append(after, l.bump)
}

func (l *Loop) Unlocking() {
	l.mu.Lock()
	for n := range l.n {
		func() {
			l.mu.Unlock()
			defer l.mu.Lock()
			log.Print(n)
			l.bump()
		}()
	}
	l.mu.Unlock()
}
