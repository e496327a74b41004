package redisstore

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/redislayout"
)

const (
	// quiet is how long a subscription may be silent before it is pinged, and then dropped.
	quiet = 3 * time.Second
	// unused is how long a subscription outlives its last waiter.
	unused = 30 * time.Second

	firstResubscribePause = 10 * time.Millisecond
	maxResubscribePause   = 2 * time.Second
)

// A listener subscribes to the client's channel on one node, while there are waiters.
// A Cluster would pass on another node's messages, but its bus can hold them up for 40 ms.
type listener struct {
	server    *server
	rdb       *redis.Client
	listening atomic.Bool

	mu       sync.Mutex         // guards the rest
	stop     context.CancelFunc // nil while there is no goroutine
	lastUsed time.Time
}

// need starts the subscription if there is none. Each waiter calls it whenever it sleeps.
func (l *listener) need() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastUsed = time.Now()
	if l.stop == nil {
		var ctx context.Context
		ctx, l.stop = context.WithCancel(l.server.life)
		go l.run(ctx)
	}
}

// mark records the state of the subscription that runs under ctx, unless it has been
// stopped, which it is here if no waiter has needed it for long.
func (l *listener) mark(ctx context.Context, listening bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case ctx.Err() != nil:
	case time.Since(l.lastUsed) > unused:
		l.stop()
		l.stop = nil
		l.listening.Store(false)
	default:
		l.listening.Store(listening)
	}
}

func (l *listener) run(ctx context.Context) {
	for pause := firstResubscribePause; ; pause = min(2*pause, maxResubscribePause) {
		if l.listen(ctx) {
			pause = firstResubscribePause
		}
		l.mark(ctx, false)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause/2 + rand.N(pause/2)):
		}
	}
}

// listen serves one subscription until it fails, and reports whether it ever worked.
func (l *listener) listen(ctx context.Context) (worked bool) {
	pubsub := l.rdb.Subscribe(ctx, redislayout.Channel(l.server.mail.client))
	// Closing is what interrupts a read. It fails only if it has been done before.
	hangUp := func() { _ = pubsub.Close() }
	defer context.AfterFunc(ctx, hangUp)()
	defer hangUp()

	for pinged := false; ; {
		received, err := pubsub.ReceiveTimeout(ctx, quiet)
		if err != nil {
			if pinged || !errors.Is(err, os.ErrDeadlineExceeded) || pubsub.Ping(ctx) != nil {
				return worked
			}
			pinged = true
			continue
		}
		pinged = false
		switch received := received.(type) {
		case *redis.Subscription:
			worked = true
			l.mark(ctx, true)
			l.server.mail.wakeAll()
		case *redis.Pong:
			l.mark(ctx, worked)
		case *redis.Message:
			if stray := l.server.mail.deliver(received.Payload); stray != nil {
				(&op{kind: dequeue, claim: stray, server: l.server, began: time.Now()}).send()
			}
		}
	}
}
