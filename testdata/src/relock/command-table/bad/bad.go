// Package bad shows a table of methods run under the lock that one of them takes.
package bad

import "sync"

type Shell struct {
	mu   sync.Mutex
	vars map[string]string
}

var commands = map[string]func(*Shell, string){
	"unset": (*Shell).unset,
	"reset": (*Shell).reset,
}

func (s *Shell) unset(name string) { delete(s.vars, name) }

func (s *Shell) reset(string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.vars)
}

func (s *Shell) Run(cmd, arg string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fn, ok := commands[cmd]; ok {
		fn(s, arg) // BUG: reset locks s.mu // want `^s\.mu locked again while it is held.*\(relock\)$`
	}
}
