// Package peers shows an object that holds its lock while it goes through all of its kind.
package peers

import (
	"sync"
)

type hub struct {
	mu      sync.RWMutex
	clients map[string]*client
}

func (h *hub) Join(name string) *client {
	c := &client{hub: h, name: name}
	h.mu.Lock()
	h.clients[name] = c
	h.mu.Unlock()
	return c
}

type client struct {
	mu   sync.Mutex
	hub  *hub
	name string
	out  []string
}

func (c *client) send(m string) { c.mu.Lock(); c.out = append(c.out, m); c.mu.Unlock() }

func (c *client) Rename(n string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.name = n
	for _, o := range c.hub.clients {
		o.send("renamed") // want `\(relock\)$`
	}
}

func (c *client) Greet() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, o := range c.hub.clients {
		if o != c {
			o.send("hello")
		}
	}
}

func (c *client) Leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.hub.clients, c.name)
	for _, o := range c.hub.clients {
		o.send("left")
	}
}

func (h *hub) snapshot() []*client {
	h.mu.RLock()
	defer h.mu.RUnlock()
	var all []*client
	for _, c := range h.clients {
		all = append(all, c)
	}
	return all
}

func (h *hub) announce(text string) {
	for _, c := range h.snapshot() {
		c.send(text)
	}
}

func (h *hub) announceFrom(sender, text string) {
	for _, c := range h.snapshot() {
		if c.name != sender {
			c.send(text)
		}
	}
}

func (c *client) Say(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hub.announce(text) // want `as one of all those in own-peers.hub.*\(relock\)$`
}

func (c *client) Whisper(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hub.announceFrom(c.name, text)
}
