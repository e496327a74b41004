package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/wiring"
)

// A Summary is what callers need to know of a function to decide whether to look inside.
type Summary struct {
	Behaviour
	// Root says that the function was analysed by itself.
	Root  bool
	Takes []Take
	// Leaks says that what it returns holding has been reported.
	Leaks bool
	// Frees lists the locks that it releases without having taken them.
	Frees []string
	// Asked and Relied are the assumptions under which the summary holds. New wiring may break them.
	Asked  []Asked
	Relied []Relied
}

// Behaviour is the part of a summary that a caller's analysis depends on.
type Behaviour struct {
	// Open says that it may change what its caller holds.
	Open bool
	// Informs says that it returns a key, a handle or something else worth knowing.
	Informs bool
	// Tries says that it may fail to get a lock, so that a loop around it is a retry.
	Tries bool
	// DeletesLike and DeletesBy describe the Redis keys that it deletes without having claimed them, which
	// may be its caller's locks: by a bit for each template, and by the parameters that give keys with none.
	DeletesLike, DeletesBy uint64
	// Eager says that it must be judged anew with each caller's arguments.
	Eager bool
	// Unknown says that its analysis ran out of budget.
	Unknown bool
	// Heavy says that it is too costly to follow for anything but a lock that its caller holds.
	Heavy bool
	// Did lists its effects on the paths that were followed. Locks stands for those that Takes cannot describe.
	Did flow.Effect
	// Taken is a fingerprint of the summary's Takes.
	Taken uint32
	// Needs has a bit for each parameter whose value would tell more.
	Needs uint64
}

// Asked is the answer that wiring gave to a query.
type Asked struct {
	Query       wiring.Query
	Fingerprint uint32
}

// Relied is the behaviour of a callee that was passed over.
type Relied struct {
	Func string
	Behaviour
}

func needsRun(fn *flow.Func) bool {
	return fn.Effects&(flow.Locks|flow.Unlocks|flow.Transacts|flow.Dynamic|flow.Waits) != 0
}

// summary returns the summary of a function under this package's wiring. It is nil while the function is being analysed.
func (p *interpreter) summary(fn *flow.Func) *Summary {
	if summary, seen := p.summaries[fn]; seen {
		return summary
	}
	var summary *Summary
	if !needsRun(fn) {
		summary = &Summary{Behaviour: Behaviour{Did: fn.Effects}}
		summary.Informs = fn.Effects == 0 || fn.Effects&flow.Queries == 0 && isSmall(fn) && slices.ContainsFunc(fn.Results, func(kind flow.Kind) bool {
			return kind.Carries() || kind == flow.Text || kind == flow.Context || kind == flow.Duration
		})
	} else if summary = p.stillValid(fn); summary == nil {
		p.summaries[fn] = nil
		summary = p.analyse(fn)
	}
	p.summaries[fn] = summary
	return summary
}

// stillValid returns a stored summary whose assumptions hold under this package's wiring, or nil.
func (p *interpreter) stillValid(fn *flow.Func) *Summary {
	for _, stored := range slices.Backward(p.Stored(fn)) {
		if stored.Unknown || p.Program.PackageOf(fn.Name).ForTests || p.stillHolds(fn, stored) {
			return stored
		}
	}
	return nil
}

// deepestCheck is how many calls down a package that is no program looks for wiring that it has changed.
// Looking all the way would make every layer pay for all those below it.
const deepestCheck = 16

func (p *interpreter) stillHolds(fn *flow.Func, stored *Summary) bool {
	p.summaries[fn] = stored // what a recursive function assumes of itself
	for _, asked := range stored.Asked {
		if p.wiring.Ask(asked.Query).Fingerprint != asked.Fingerprint {
			return false
		}
	}
	if p.checking >= deepestCheck && !p.Main {
		return true
	}
	p.checking++
	defer func() { p.checking-- }()
	return !slices.ContainsFunc(stored.Relied, func(relied Relied) bool {
		callee := p.body(relied.Func)
		if callee == nil {
			return false
		}
		now := p.summary(callee)
		return now != nil && now.Behaviour != relied.Behaviour
	})
}
