// Package treebothways shows a tree that is locked downwards in one method and upwards in another.
package treebothways

import "sync"

type Folder struct {
	mu       sync.Mutex
	parent   *Folder
	children []*Folder
	bytes    int
}

func (f *Folder) Reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bytes = 0
	for _, child := range f.children {
		child.Reset()
	}
}

func (f *Folder) Grow(n int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bytes += n
	if f.parent != nil {
		f.parent.Grow(n) // want `Folder\.mu \(parent\) locked while .*Folder\.mu \(child\) is held.*\(cycle\)$`
	}
}
