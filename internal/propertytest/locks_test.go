package propertytest

import (
	"fmt"
	"strings"
)

// A lock gives the statements that take it and that release it. handle is a variable that both may use.
type lock func(handle string) (acquire, release string)

// newLock returns a mutex or a distributed lock that no other program has.
func (p *program) newLock() lock {
	return pick(p, map[string]func() lock{
		"Mutex":   func() lock { return p.mutex("sync.Mutex") },
		"RWMutex": func() lock { return p.mutex("sync.RWMutex") },
		"embedded": func() lock {
			return p.mutex(p.declare(0, "Table", "type NAME struct {\nsync.Mutex\nRows int\n}"))
		},
		"global": func() lock {
			name := p.declare(0, "Global", "var NAME sync.Mutex")
			return func(string) (string, string) { return name + ".Lock()\n", name + ".Unlock()" }
		},
		"redsync": func() lock { return p.key(p.name + p.fresh("k")) },
	})()
}

func (p *program) mutex(kind string) lock {
	field := p.fresh("Mu")
	p.fields += field + " " + kind + "\n"
	return func(string) (string, string) { return "e." + field + ".Lock()\n", "e." + field + ".Unlock()" }
}

// key returns a distributed lock whose key begins with prefix, and is built in another way at each use.
func (p *program) key(prefix string) lock {
	return func(handle string) (string, string) {
		key := pick(p, map[string]func() string{
			"concatenated": func() string { return fmt.Sprintf("%q + e.ID", prefix+":") },
			"formatted":    func() string { return fmt.Sprintf("fmt.Sprintf(%q, e.ID)", prefix+":%s") },
			"key function": func() string {
				return p.declare(0, "Key", fmt.Sprintf("func NAME(id string) string { return %q + id }", prefix+":")) + "(e.ID)"
			},
		})()
		return handle + " := e.Locks.NewMutex(" + key + ")\n" + checked(handle+".Lock()"), handle + ".Unlock()"
	}
}

// take returns the statements for a lock in a layer, directly or through a wrapper that returns its release.
func (p *program) take(l lock, layer int) (acquire, release string) {
	handle := p.fresh("held")
	acquire, release = l(handle)
	if !pick(p, map[string]bool{"direct": false, "returned release": true}) {
		return acquire, release
	}
	wrapper := p.declare(p.IntN(layer+1), "Acquire", "func NAME(e *base.Env) (func(), error) {\n"+
		strings.ReplaceAll(acquire, "return err", "return nil, err")+"return func() { "+release+" }, nil\n}")
	return handle + ", err := " + wrapper + "(e)\nif err != nil {\nreturn err\n}\n", handle + "()"
}

// holding returns code that runs body under a lock, and releases it on every path.
func (p *program) holding(l lock, body code) code {
	deferred := func(body code) code {
		return func(layer int) string {
			acquire, release := p.take(l, layer)
			return acquire + "defer " + release + "\n" + body(layer)
		}
	}
	return func(layer int) string {
		return pick(p, map[string]func() string{
			"deferred": func() string { return checked("func() error " + block(layer, deferred(body)) + "()") },
			"released by hand": func() string {
				acquire, release := p.take(l, layer)
				return "{\n" + acquire + "failure := func() error " + block(layer, body) + "()\n" + release + "\nif failure != nil {\nreturn failure\n}\n}\n"
			},
			"with": func() string {
				home := p.IntN(layer + 1)
				with := p.declare(home, "With", "func NAME(e *base.Env, f func() error) error "+block(home, deferred(text(checked("f()")))))
				return checked(with + "(e, func() error " + block(layer, body) + ")")
			},
		})()
	}
}

// transacting returns code that runs body in a transaction.
func (p *program) transacting(body code) code {
	const begin = "tx, err := e.DB.Begin()\nif err != nil {\nreturn err\n}\ndefer tx.Rollback()\n"
	return func(layer int) string {
		if pick(p, map[string]bool{"begin": true, "transaction callback": false}) {
			return checked("func() error {\n" + begin + body(layer) + "return tx.Commit()\n}()")
		}
		run := p.declare(p.IntN(layer+1), "InTx", "func NAME(e *base.Env, f func"+signature+") error {\n"+begin+checked("f(e, tx)")+"return tx.Commit()\n}")
		return checked(run + "(e, " + literal(layer, body) + ")")
	}
}
