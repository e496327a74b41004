// Package unlikelyrings shows a long ring that needs two readers to block each other,
// and a Once that is far from the lock that it nests with.
package unlikelyrings

import "sync"

type Batch struct {
	open, cursor sync.RWMutex
	list         sync.Mutex
}

func (b *Batch) Query() {
	b.cursor.RLock()
	defer b.cursor.RUnlock()
	b.open.RLock()
	defer b.open.RUnlock()
}

func (b *Batch) Prepare() {
	b.open.RLock()
	defer b.open.RUnlock()
	b.list.Lock()
	defer b.list.Unlock()
}

func (b *Batch) Finish() {
	b.open.Lock()
	b.open.Unlock()
	b.list.Lock()
	defer b.list.Unlock()
	b.cursor.Lock()
	defer b.cursor.Unlock()
}

type Plugin struct {
	start sync.Once
	mu    sync.Mutex
	needs *Plugin
}

func (p *Plugin) Start() { p.start.Do(func() { p.Configure() }) }

func (p *Plugin) Configure() { p.Load() }

func (p *Plugin) Load() { p.Touch() }

func (p *Plugin) Touch() {
	p.mu.Lock()
	defer p.mu.Unlock()
}

func (p *Plugin) Use() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.needs.Start()
}
