package propertytest

import "fmt"

// A hop runs body from a layer, by some way that changes no verdict.
type hop func(p *program, layer int, body code) string

const mostHops = 3

// reach returns code that runs body through a random chain of hops.
func (p *program) reach(body code) code {
	for range p.IntN(mostHops + 1) {
		body = p.through([]map[string]hop{staticHops, staticHops, dynamicHops}[p.IntN(3)], body)
	}
	return body
}

// across is reach for the way between two locks of a ring. lockvet relates no mutexes through
// six or more calls of which one is dynamic, so a dynamic hop comes alone.
func (p *program) across(body code) code {
	if p.IntN(3) == 0 {
		return p.through(dynamicHops, body)
	}
	for range p.IntN(mostHops + 1) {
		body = p.through(staticHops, body)
	}
	return body
}

func (p *program) through(hops map[string]hop, body code) code {
	return func(layer int) string { return pick(p, hops)(p, layer, body) }
}

var staticHops = map[string]hop{
	"function": callFunction,
	"closure": func(_ *program, layer int, body code) string {
		return checked("func() error " + block(layer, body) + "()")
	},
	"closure in a variable": func(p *program, layer int, body code) string {
		name := p.fresh("step")
		return name + " := " + literal(layer, body) + "\n" + checked(name+"(e, tx)")
	},
	"callback": func(p *program, layer int, body code) string {
		run := p.declare(p.IntN(layer+1), "Run", "func NAME(f func() error) error { return f() }")
		return checked(run + "(func() error " + block(layer, body) + ")")
	},
	"generic callback": func(p *program, layer int, body code) string {
		run := p.declare(p.IntN(layer+1), "Apply", "func NAME[A, B any](a A, b B, f func(A, B) error) error { return f(a, b) }")
		return checked(run + "(e, tx, " + literal(layer, body) + ")")
	},
	"method": func(p *program, layer int, body code) string {
		return checked("new(" + p.worker(p.IntN(layer+1), body) + ").Work(e, tx)")
	},
	"method value": func(p *program, layer int, body code) string {
		name := p.fresh("work")
		return name + " := new(" + p.worker(p.IntN(layer+1), body) + ").Work\n" + checked(name+"(e, tx)")
	},
	"branch": func(p *program, layer int, body code) string {
		return fmt.Sprintf("if e.Flags[%d] {\n%s}\n", p.flag(), callFunction(p, layer, body))
	},
	"iterator": func(p *program, layer int, body code) string {
		once := p.declare(p.IntN(layer+1), "Once", "func NAME(yield func() bool) { yield() }")
		return "for range " + once + " {\n" + callFunction(p, layer, body) + "}\n"
	},
}

// dynamicHops are resolved by what the program wires up.
var dynamicHops = map[string]hop{
	"interface parameter": func(p *program, layer int, body code) string {
		home := p.IntN(layer + 1)
		run := p.declare(home, "Drive", "func NAME(w "+p.workerInterface(home)+", e *base.Env, tx *sql.Tx) error { return w.Work(e, tx) }")
		return checked(run + "(new(" + p.worker(p.IntN(layer+1), body) + "), e, tx)")
	},
	"injected interface": injected(func(p *program, body code) (kind, value, method string) {
		return p.workerInterface(0), "new(" + p.worker(p.IntN(len(layers)), body) + ")", ".Work"
	}),
	"injected function": injected(func(p *program, body code) (kind, value, method string) {
		return "func" + signature, p.function(p.IntN(len(layers)), body), ""
	}),
}

func callFunction(p *program, layer int, body code) string {
	return checked(p.function(p.IntN(layer+1), body) + "(e, tx)")
}

// injected returns a hop through a field that main fills, from any layer. A path has at most one.
func injected(implement func(*program, code) (kind, value, method string)) hop {
	return func(p *program, layer int, body code) string {
		if p.wired {
			return callFunction(p, layer, body)
		}
		p.wired = true
		field := p.fresh("Hook")
		kind, value, method := implement(p, body)
		p.fields, p.wiring = p.fields+field+" "+kind+"\n", p.wiring+field+": "+value+",\n"
		return checked("e." + field + method + "(e, tx)")
	}
}

func (p *program) worker(layer int, body code) string {
	return p.declare(layer, "Worker", "type NAME struct{}\n\nfunc (*NAME) Work"+signature+" "+block(layer, body))
}

func (p *program) workerInterface(layer int) string {
	return p.declare(layer, "Role", "type NAME interface{ Work"+signature+" }")
}

// flag returns the index of a condition that nothing else tests.
func (p *program) flag() int {
	p.names++
	return p.names
}
