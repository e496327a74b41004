package interp

import (
	"cmp"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
	"github.com/lockvet/lockvet/internal/wiring"
)

// The budget of a root, in instructions executed.
const (
	// idleSteps is what a root may spend on balanced callees while it holds nothing.
	idleSteps = 1_500
	// calleeSteps is what a balanced callee may spend before its own balanced callees are passed over.
	calleeSteps = 3_000
	// heavySteps is what a function may cost by itself before callers take its summary for enough.
	heavySteps = 20_000
	// tiredSteps is what a root may spend before all balanced callees are passed over.
	tiredSteps = 40_000
	// baseSteps and stepsPerInstr give what a root may spend before it counts as unknown.
	baseSteps     = 200_000
	stepsPerInstr = 100
	// informingSteps is the most that a function may cost for which any object that it returns is worth following.
	informingSteps = 200
	deepestFrame   = 64
	mostStates     = 64
)

// A run is the analysis of one root function.
type run struct {
	*interpreter
	*value.Table
	root    *frame
	outcome Summary
	asked   map[wiring.Query]uint32
	relied  map[string]Behaviour

	steps, budget int
	// busyAt is the step at which a path was last seen to hold something.
	busyAt int
	// partial says that some paths were not followed, so nothing may be claimed of all paths.
	partial bool
	clock   int32
	places  map[placeKey]int64
	loops   []*loop
	memo    map[memoKey][]taking
	seen    map[seenKey]bool
	// pending observations wait for the end of the run, when it is known which claims are locks.
	pending []func()

	acquisitions map[acquisitionKey]*acquisition
	acquired     []*acquisition
	transactions map[*value.Value]*transaction
	goroutines   map[int64]*goroutine
	retries      map[retryKey]*retry
	kept         map[keptKey]*leak
	takes        map[takeKey]Take
	// freedByOthers are the locks that a goroutine, or the root, releases without having taken them.
	freedByOthers []*value.Value
	// surmised are the interface values that were resolved by conversions alone, although they may hold something else.
	surmised []*value.Value
	// latches are the mutexes that serve only to wait for a callback.
	latches []*value.Value
	// aliases holds the fields that are known to lead to an object which has another access path.
	aliases map[value.Term]*value.Value
	// lookedFor holds the values that were compared with the elements of a container.
	lookedFor map[*value.Value]bool
	// comparisons are the conditions tested so far that may put two values in order.
	comparisons []*value.Value
	// carried holds the last value put in a context under each key.
	carried map[*value.Value]*value.Value
}

// A frame is one execution of a function.
type frame struct {
	fn   *flow.Func
	args []*value.Value
	// caller is the zero site for the root.
	caller site
	depth  int
	// path is the same for all executions through the same calls; scope also tells rounds of loops apart.
	path, scope int64
	began       int32
	// deadline is the step count at which balanced callees are passed over.
	deadline int
	// recursive says that it calls itself to try a lock again.
	recursive bool
	within    surroundings

	inbox [][]*state
	loop  *loop
	exits []exit
}

// declared returns the arguments without the captured variables.
func (f *frame) declared() []*value.Value { return f.args[:len(f.args)-f.fn.Free] }

// Surroundings are inherited by callees.
type surroundings struct {
	goroutine   *goroutine
	once, watch bool
	// guesses counts the calls on the way whose target comes from the wiring, twice if it had several.
	guesses int
}

// A site is an instruction in a frame.
type site struct {
	*frame
	in *flow.Instr
}

type placeKey struct {
	outer, n int64
	in       *flow.Instr
	fn       *flow.Func
}

// place returns a small number that is the same for the same key.
func (r *run) place(key placeKey) int64 {
	id, seen := r.places[key]
	if !seen {
		id = int64(len(r.places) + 1)
		r.places[key] = id
	}
	return id
}

// here identifies this execution of an instruction, on whichever path.
func (r *run) here(at site) int64 { return r.place(placeKey{outer: at.scope, in: at.in}) }

// along identifies an instruction by the calls that lead to it, in whichever round of a loop.
func (r *run) along(at site) int64 { return r.place(placeKey{outer: at.path, in: at.in}) }

func (r *run) tick() int32 {
	r.clock++
	return r.clock
}

type seenKey struct {
	what     string
	a, b     *acquisition
	at, more int64
}

// first reports whether the key is new to this run.
func (r *run) first(key seenKey) bool {
	seen := r.seen[key]
	r.seen[key] = true
	return !seen
}

// atEnd runs log when the run is over, if all the acquisitions turned out to be locks.
func (r *run) atEnd(log func(), involved ...*acquisition) {
	r.pending = append(r.pending, func() {
		if !slices.ContainsFunc(involved, func(a *acquisition) bool { return !a.isLock() }) {
			log()
		}
	})
}

func (p *interpreter) analyse(fn *flow.Func) (result *Summary) {
	defer func() {
		if fault := recover(); fault != nil {
			p.faults = append(p.faults, fmt.Sprintf("%s: %v\n%s", fn.Name, fault, debug.Stack()))
			result = &Summary{Root: true, Behaviour: Behaviour{Unknown: true}}
		}
	}()
	r := &run{
		interpreter: p, Table: value.NewTable(), budget: baseSteps + stepsPerInstr*len(fn.LastUse),
		asked: map[wiring.Query]uint32{}, relied: map[string]Behaviour{}, places: map[placeKey]int64{},
		memo: map[memoKey][]taking{}, seen: map[seenKey]bool{}, acquisitions: map[acquisitionKey]*acquisition{},
		transactions: map[*value.Value]*transaction{}, goroutines: map[int64]*goroutine{},
		retries: map[retryKey]*retry{}, kept: map[keptKey]*leak{}, takes: map[takeKey]Take{},
		lookedFor: map[*value.Value]bool{}, aliases: map[value.Term]*value.Value{}, carried: map[*value.Value]*value.Value{},
	}
	r.root = &frame{fn: fn, deadline: tiredSteps + 10*len(fn.LastUse)}
	if fn.Has(flow.Test) {
		r.root.deadline, r.budget = calleeSteps, tiredSteps
	}
	for i, param := range fn.Params {
		arg := r.Make(value.Term{Form: value.Param, Name: param.Name, N: int64(i)})
		arg.Kind = param.Kind
		if i >= len(fn.Params)-fn.Free && !param.Kind.Composite() {
			arg = r.Of(value.Cell, arg)
		}
		r.root.args = append(r.root.args, arg)
	}
	p.roots = append(p.roots, fn)
	ends := r.execute(r.root, &state{})
	for _, s := range ends {
		r.summarise(s)
	}
	if len(ends) == 0 || fn.Effects&flow.Exits != 0 && r.steps < informingSteps {
		r.outcome.Did |= flow.Exits
	}
	r.outcome.Did |= fn.Effects & flow.Stores
	r.outcome.Takes, r.outcome.Taken = r.summariseTakes()
	for ; len(r.pending) > 0; r.pending = r.pending[1:] {
		r.pending[0]()
	}
	summary := r.outcome
	summary.Root, summary.Unknown, summary.Heavy = true, r.partial, r.steps > heavySteps
	summary.Frees = slices.Compact(slices.Sorted(slices.Values(summary.Frees)))
	for _, query := range slices.Sorted(maps.Keys(r.asked)) {
		summary.Asked = append(summary.Asked, Asked{query, r.asked[query]})
	}
	for name, behaviour := range r.relied {
		summary.Relied = append(summary.Relied, Relied{name, behaviour})
	}
	slices.SortFunc(summary.Relied, func(a, b Relied) int { return cmp.Compare(a.Func, b.Func) })
	return &summary
}

// summarise folds one way out of the root into its summary.
func (r *run) summarise(s *state) {
	for _, h := range s.holds {
		if h.handed == nil && !h.restored && h.leaked < 2 {
			r.outcome.Open = true
		}
	}
	for _, lock := range s.borrowed {
		r.outcome.Open = true
		if id := r.name(s, lock).ID; id != "" && !isUnlockMethod(r.root.fn) {
			r.outcome.Frees = append(r.outcome.Frees, id)
		}
	}
	for _, tx := range s.txs {
		r.outcome.Open = r.outcome.Open || !tx.foreign && tx.ended == 0
	}
	for _, t := range s.took {
		t.survives = true
	}
	for i, result := range resultsOf(r.root.fn.Results, s.result) {
		kind := r.root.fn.Results[i]
		isHandle := r.resource(s, result).Is(value.Closure, value.Once, value.Lock, value.Unlock, value.Tx, value.Session)
		isKnown := kind != flow.Bool && r.significant(result) || kind.Carries() && (result.IsPath() || result.Form == value.Param)
		if isHandle || isKnown && r.steps < informingSteps {
			r.outcome.Informs = true
		}
	}
}

// depend notes that knowing more of v would tell more.
func (r *run) depend(v *value.Value) { r.outcome.Needs |= v.Params }

func resultsOf(kinds []flow.Kind, result *value.Value) []*value.Value {
	switch len(kinds) {
	case 0:
		return nil
	case 1:
		return []*value.Value{result}
	}
	return result.Elements()
}
