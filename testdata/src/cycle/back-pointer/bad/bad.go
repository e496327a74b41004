// Package bad shows a lobby that locks its players and a player that locks its lobby.
package bad

import "sync"

type Lobby struct {
	mu      sync.RWMutex
	players map[*Player]bool
}

type Player struct {
	mu    sync.Mutex
	nick  string
	lobby *Lobby
}

func (l *Lobby) Roster() []string {
	l.mu.RLock()
	defer l.mu.RUnlock()
	var nicks []string
	for p := range l.players {
		nicks = append(nicks, p.Nick())
	}
	return nicks
}

func (l *Lobby) remove(p *Player) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.players, p)
}

func (p *Player) Nick() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.nick
}

func (p *Player) Quit() {
	p.mu.Lock()
	defer p.mu.Unlock()
	lobby := p.lobby
	p.lobby = nil
	if lobby != nil {
		lobby.remove(p) // BUG: player then lobby; Roster does the reverse // want `^bad\.Lobby\.mu locked while bad\.Player\.mu is held.*\(cycle\)$`
	}
}
