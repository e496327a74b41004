// Package bad shows a connection and a balancer that reach each other through wrappers behind
// interfaces.
package bad

import (
	"log"
	"sync"
)

type Balancer interface{ Update(addr string) }

type Conn interface{ SetState(int) }

type Client struct {
	mu       sync.Mutex
	state    int
	balancer Balancer
}

type connWrapper struct{ inner Conn }

func (w connWrapper) SetState(s int) { w.inner.SetState(s) }

type logged struct{ next Balancer }

func (l logged) Update(addr string) {
	log.Print(addr)
	l.next.Update(addr)
}

type picker struct {
	mu    sync.Mutex
	addrs []string
	conn  Conn
}

func (p *picker) Update(addr string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.addrs = append(p.addrs, addr)
}

func (p *picker) Fail() {
	p.mu.Lock()
	p.addrs = nil
	p.conn.SetState(0)
	p.mu.Unlock()
}

func (c *Client) SetState(s int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state = s
}

func (c *Client) Resolve(addr string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.balancer.Update(addr) // BUG: client then picker; Fail does the reverse // want `^bad\.picker\.mu locked while bad\.Client\.mu is held.*\(cycle\)$`
}

func Dial() (*Client, func()) {
	c := &Client{}
	p := &picker{conn: connWrapper{c}}
	c.balancer = logged{p}
	return c, p.Fail
}
