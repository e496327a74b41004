package engine

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
)

// keepUnseen drops the observations that an import has made already, since a
// function is analysed again wherever its wiring changes. It returns the identities of the rest.
func (r *Result) keepUnseen(known *imports) []uint64 {
	f, log := filter{known, map[uint64]bool{}}, &r.Log
	keep(f, &log.Nestings, func(n observe.Nesting) string {
		_, _, inverted := r.Inversion(n)
		return fmt.Sprint("nesting", n.Relation, inverted, n.Held.Distributed && n.Taken.Distributed && n.Relation == observe.Different && !inverted)
	})
	keep(f, &r.Cycles, func(order.Cycle) string { return "cycle" })
	keep(f, &log.Piles, func(observe.Pile) string { return "pile" })
	keep(f, &log.Stalls, func(observe.Stall) string { return "stall" })
	keep(f, &log.Leaks, func(observe.Leak) string { return "leak" })
	keep(f, &log.Unchecked, func(observe.Unchecked) string { return "unchecked" })
	keep(f, &log.Escapes, func(observe.Escape) string { return "escape" })
	keep(f, &log.Retries, func(r observe.Retry) string { return fmt.Sprint("retry", r.Pace, r.Ends, r.Capped) })
	keep(f, &log.Claims, func(observe.Claim) string { return "claim" })
	keep(f, &log.Releases, func(r observe.Release) string { return fmt.Sprint("release", r.Weakness) })
	keep(f, &log.CoarseLocks, func(observe.CoarseLock) string { return "coarse" })
	keep(f, &log.TxEvents, func(e observe.TxEvent) string { return fmt.Sprint("tx", e.What) })
	return slices.Sorted(maps.Keys(f.fresh))
}

type filter struct {
	known *imports
	fresh map[uint64]bool
}

func keep[T interface{ Where() source.Pos }](f filter, observations *[]T, kind func(T) string) {
	*observations = slices.DeleteFunc(*observations, func(observation T) bool {
		hash := fnv.New64a()
		hash.Write([]byte(observe.Identity(observation.Where()) + kind(observation)))
		id := hash.Sum64()
		old := !f.fresh[id] && slices.ContainsFunc(f.known.records, func(r *record) bool {
			_, found := slices.BinarySearch(r.head().Seen, id)
			return found
		})
		if !old {
			f.fresh[id] = true
		}
		return old
	})
}
