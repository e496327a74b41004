package testserver

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A Proxy stands between clients and a server, and misbehaves on request.
type Proxy struct {
	// Addr is the host and port for clients to dial.
	Addr string

	target       string
	requestDelay atomic.Int64
	replyDelay   atomic.Int64
	dropping     atomic.Bool
	refusing     atomic.Bool
	trap         atomic.Pointer[trap]
	closed       chan struct{}
	running      sync.WaitGroup

	mu    sync.Mutex // guards links
	links map[*link]struct{}
}

// A link is one client's connection, and the proxy's own to the server.
type link struct {
	client, server net.Conn
	// muted never goes back to false: a stream with a gap would pair replies with the wrong requests.
	muted atomic.Bool
	// doomed makes the server's next reply close the link.
	doomed    atomic.Bool
	closeOnce sync.Once
	closed    chan struct{}
}

// A trap cuts off the next client whose request contains text.
type trap struct {
	text    []byte
	deliver <-chan struct{} // closed when the server may have the request; nil for never
	sprung  chan struct{}
}

// StartProxy starts a proxy to the server at target.
func StartProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", address("0"))
	must(t, err)
	p := &Proxy{Addr: listener.Addr().String(), target: target, closed: make(chan struct{}), links: map[*link]struct{}{}}
	accepting := make(chan struct{})
	go func() {
		defer close(accepting)
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.connect(client)
		}
	}()
	t.Cleanup(func() {
		must(t, listener.Close())
		<-accepting
		close(p.closed)
		p.Cut()
		p.running.Wait()
	})
	return p
}

// DelayRequests holds back everything that clients send. Zero ends the delay.
func (p *Proxy) DelayRequests(delay time.Duration) { p.requestDelay.Store(int64(delay)) }

// DelayReplies holds back everything that the server sends. Zero ends the delay.
func (p *Proxy) DelayReplies(delay time.Duration) { p.replyDelay.Store(int64(delay)) }

// DropReplies makes the proxy discard what the server sends. A connection that has
// lost a reply stays open and silent for good.
func (p *Proxy) DropReplies(drop bool) { p.dropping.Store(drop) }

// Partition cuts every connection and refuses new ones, until Heal.
func (p *Proxy) Partition() {
	p.refusing.Store(true)
	p.Cut()
}

// Heal ends a partition, the delays and the dropping of replies.
func (p *Proxy) Heal() {
	p.refusing.Store(false)
	p.DropReplies(false)
	p.DelayRequests(0)
	p.DelayReplies(0)
}

// Cut closes every open connection. Clients may connect again.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		l.close()
	}
}

// LoseReplyTo lets the server have the next request that contains text, and closes
// that connection in place of the reply. The channel is closed when that has happened.
func (p *Proxy) LoseReplyTo(text string) <-chan struct{} {
	now := make(chan struct{})
	close(now)
	return p.setTrap(text, now)
}

// LoseRequest closes the connection of the next request that contains text, which the
// server never sees. The channel is closed when that has happened.
func (p *Proxy) LoseRequest(text string) <-chan struct{} { return p.setTrap(text, nil) }

// DeliverLate closes the client's connection at the next request that contains text,
// and gives the server that request only once deliver is closed. The returned channel is
// closed when the request has been caught.
func (p *Proxy) DeliverLate(text string, deliver <-chan struct{}) <-chan struct{} {
	return p.setTrap(text, deliver)
}

func (p *Proxy) setTrap(text string, deliver <-chan struct{}) <-chan struct{} {
	t := &trap{text: []byte(text), deliver: deliver, sprung: make(chan struct{})}
	p.trap.Store(t)
	return t.sprung
}

func (p *Proxy) connect(client net.Conn) {
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		_ = client.Close() // which is how the client hears that the server is down
		return
	}
	l := &link{client: client, server: server, closed: make(chan struct{})}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.refusing.Load() {
		l.close()
		return
	}
	p.links[l] = struct{}{}
	p.running.Go(func() { p.relay(l, client, p.request) })
	p.running.Go(func() { p.relay(l, server, p.reply) })
}

// relay hands what it reads to forward, and closes the link when either fails.
func (p *Proxy) relay(l *link, from net.Conn, forward func(*link, []byte) error) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || forward(l, buffer[:n]) != nil {
			break
		}
	}
	l.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.links, l)
}

func (p *Proxy) request(l *link, data []byte) error {
	if t := p.trap.Load(); t != nil && bytes.Contains(data, t.text) && p.trap.CompareAndSwap(t, nil) {
		return p.spring(t, l, data)
	}
	p.sleep(&p.requestDelay)
	_, err := l.server.Write(data)
	return err
}

func (p *Proxy) spring(t *trap, l *link, data []byte) error {
	sprung := sync.OnceFunc(func() { close(t.sprung) })
	defer sprung()
	if t.deliver == nil {
		return net.ErrClosed
	}
	select {
	case <-t.deliver:
	default:
		_ = l.client.Close() // closed again with the link
		sprung()
		select {
		case <-t.deliver:
		case <-p.closed:
		}
	}
	// The server's answer ends the link, so the request has run by the time the client knows.
	l.doomed.Store(true)
	_, err := l.server.Write(data)
	<-l.closed
	return err
}

func (p *Proxy) reply(l *link, data []byte) error {
	if l.doomed.Load() {
		return net.ErrClosed
	}
	if p.dropping.Load() {
		l.muted.Store(true)
	}
	if l.muted.Load() {
		return nil
	}
	p.sleep(&p.replyDelay)
	_, err := l.client.Write(data)
	return err
}

func (p *Proxy) sleep(delay *atomic.Int64) {
	if d := time.Duration(delay.Load()); d > 0 {
		select {
		case <-time.After(d):
		case <-p.closed:
		}
	}
}

func (l *link) close() {
	l.closeOnce.Do(func() {
		_, _ = l.client.Close(), l.server.Close() // nothing is left to do about a failure
		close(l.closed)
	})
}
