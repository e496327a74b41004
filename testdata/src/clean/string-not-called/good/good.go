// Package good shows values with a locking String that fmt does not call, or calls on another value.
package good

import (
	"log"
	"sync"
)

type Node struct {
	mu   sync.Mutex
	name string
	next *Node
}

func (n *Node) String() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.name
}

type plain Node

type entry struct{ node *Node }

func (n *Node) Rename(name string, seen map[any]bool) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	log.Printf("%p %v %v", n, (*plain)(n), entry{n})
	seen[n] = true
	n.name = name
	go log.Print(n)
	return nil
}

func (n *Node) Later() {
	defer log.Print(n)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.name = ""
}
