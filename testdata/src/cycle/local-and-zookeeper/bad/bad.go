// Package bad shows a mutex and a ZooKeeper lock taken in opposite orders.
package bad

import (
	"slices"
	"sync"

	"github.com/go-zookeeper/zk"
)

const topologyPath = "/cluster/topology"

type Planner struct {
	conn  *zk.Conn
	mu    sync.Mutex
	nodes []string
}

func (p *Planner) Reload() error {
	l := zk.NewLock(p.conn, topologyPath, zk.WorldACL(zk.PermAll))
	if err := l.Lock(); err != nil {
		return err
	}
	defer l.Unlock()
	nodes, _, err := p.conn.Children("/cluster/nodes")
	if err != nil {
		return err
	}
	p.mu.Lock()
	p.nodes = nodes
	p.mu.Unlock()
	return nil
}

func (p *Planner) Evict(node string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := zk.NewLock(p.conn, topologyPath, zk.WorldACL(zk.PermAll))
	if err := l.Lock(); err != nil { // BUG: mutex then ZooKeeper lock; Reload does the reverse // want `^/cluster/topology locked while bad\.Planner\.mu is held.*\(cycle\)$`
		return err
	}
	defer l.Unlock()
	p.nodes = slices.DeleteFunc(p.nodes, func(n string) bool { return n == node })
	return p.conn.Delete("/cluster/nodes/"+node, -1)
}
