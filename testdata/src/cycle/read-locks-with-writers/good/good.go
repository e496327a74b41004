// Package good shows read locks in opposite orders that nothing write-locks.
package good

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
	c.hostsMu.RLock()
	defer c.hostsMu.RUnlock()
	return len(c.hosts)+len(c.ports) == 0
}
