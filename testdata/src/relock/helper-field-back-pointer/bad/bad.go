// Package bad shows a component that reads its owner's state through a pointer set by the constructor.
package bad

import (
	"log"
	"sync"
)

type Device struct {
	mu   sync.RWMutex
	size int
	meta *metadata
}

type metadata struct{ dev *Device }

func NewDevice() *Device {
	d := &Device{}
	d.meta = &metadata{dev: d}
	return d
}

func (d *Device) Size() int {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.size
}

func (m *metadata) save() { log.Print(m.dev.Size()) }

func (d *Device) Resize(n int) {
	d.mu.Lock()
	d.size = n
	d.meta.save() // BUG: Size read-locks d.mu // want `^d\.mu locked again while it is held.*\(relock\)$`
	d.mu.Unlock()
}
