// Package bad shows a String method reached through a logging helper and a second String.
package bad

import (
	"fmt"
	"log"
	"strconv"
	"sync"
)

type Replica struct {
	mu sync.RWMutex
	id int
}

func (r *Replica) String() string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return strconv.Itoa(r.id)
}

type tag struct{ r *Replica }

func (t tag) String() string { return fmt.Sprintf("[r%s]", t.r) }

func infof(format string, args ...any) { log.Output(2, fmt.Sprintf(format, args...)) }

func (r *Replica) SetID(id int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	infof("%v becomes %d", tag{r}, id) // BUG: String read-locks r.mu // want `^r\.mu locked again while it is held.*\(relock\)$`
	r.id = id
}
