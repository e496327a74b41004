// Package bad shows read locks in opposite orders where both have writers.
package bad

import "sync"

type Config struct {
	hostsMu, portsMu sync.RWMutex
	hosts, ports     []string
}

func (c *Config) Size() int {
	c.hostsMu.RLock()
	defer c.hostsMu.RUnlock()
	c.portsMu.RLock()
	defer c.portsMu.RUnlock()
	return len(c.hosts) * len(c.ports)
}

func (c *Config) Empty() bool {
	c.portsMu.RLock()
	defer c.portsMu.RUnlock()
	c.hostsMu.RLock() // BUG: waiting writers block both second readers // want `^bad\.Config\.hostsMu locked while bad\.Config\.portsMu is held.*\(cycle\)$`
	defer c.hostsMu.RUnlock()
	return len(c.hosts)+len(c.ports) == 0
}

func (c *Config) SetHosts(v []string) {
	c.hostsMu.Lock()
	c.hosts = v
	c.hostsMu.Unlock()
}

func (c *Config) SetPorts(v []string) {
	c.portsMu.Lock()
	c.ports = v
	c.portsMu.Unlock()
}
