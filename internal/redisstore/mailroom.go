package redisstore

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lockvet/lockvet/internal/redislayout"
)

// A mailroom is a client's identity, and passes the messages on its channel to its waiters.
type mailroom struct {
	client   string
	requests atomic.Uint64
	queued   atomic.Int64 // how many waiters have had to queue

	mu     sync.Mutex
	claims map[string]*claim // by token; a message can overtake the reply that says "queued"
}

func newMailroom() *mailroom {
	return &mailroom{client: redislayout.NewClientID(), claims: map[string]*claim{}}
}

// open gives c its token, and sends c's messages to w until c is closed.
func (m *mailroom) open(c *claim, w *waiter, part bool) {
	c.token = redislayout.Token(m.client, m.requests.Add(1), part)
	c.waiter = w
	m.mu.Lock()
	m.claims[c.token] = c
	m.mu.Unlock()
}

func (m *mailroom) close(c *claim) {
	m.mu.Lock()
	delete(m.claims, c.token)
	c.waiter = nil
	m.mu.Unlock()
}

// deliver acts on one of the messages that the script publishes. If it calls a waiter who
// has left, deliver returns that waiter's claim, whose entry must not block the queue.
func (m *mailroom) deliver(message string) (stray *claim) {
	if message == "" {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	switch body := message[1:]; message[0] {
	case 'g': // granted
		number, token, _ := strings.Cut(body, " ")
		fence, err := strconv.ParseInt(number, 10, 64)
		if c := m.claims[token]; c != nil && err == nil {
			c.offered.Store(fence)
			signal(c.waiter.wake)
		}
	case 'y': // a part is wanted back
		if c := m.claims[body]; c != nil {
			c.waiter.recalled.Store(true)
			signal(c.waiter.wake)
		}
	case 'c': // come and claim
		entry, ok := redislayout.ParseWaiter(body)
		if c := m.claims[entry.Token]; c != nil {
			signal(c.waiter.wake)
		} else if ok {
			return &claim{token: entry.Token, keys: entry.Keys, nesting: entry.Nesting}
		}
	}
	return nil
}

// wakeAll makes every waiter ask again, for messages may have been missed.
func (m *mailroom) wakeAll() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range m.claims {
		signal(c.waiter.wake)
	}
}
