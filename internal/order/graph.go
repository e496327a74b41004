// Package order holds the graph of which lock is taken under which, and finds its cycles.
package order

import "github.com/lockvet/lockvet/internal/source"

// A Lock is a node: a key template, or a class of local locks.
type Lock struct {
	// ID tells locks apart: the template, or the import path, type and field.
	ID string
	// Name is what messages call it.
	Name        string
	Distributed bool
}

// An Edge says that To is taken while From is held.
type Edge struct {
	From, To Lock
	// Inverted marks an edge against the class order. It stays out of the cycle search.
	Inverted  bool
	Witnesses []Witness
}

// A Witness is one path on which an edge occurs.
type Witness struct {
	// At is the line that takes To, and HeldAt the one that took From.
	At, HeldAt source.Pos
	// Via names the calls from At down to the acquire.
	Via source.Calls
	// FromShared and ToShared mark read locks.
	FromShared, ToShared bool
	// FromObject and ToObject name where the objects of local locks are made, if that is known.
	// One that begins with another tells more of the calls that lead there.
	FromObject, ToObject string
	// Gates are the other locks held.
	Gates []Gate
}

// A Gate is an outer lock. Witnesses that share one cannot run at the same time.
type Gate struct {
	ID                  string
	Shared, Distributed bool
}

// A Graph is the lock order of a program or of several.
type Graph struct {
	// Edges are sorted by the IDs of From and To, with one edge for each pair.
	Edges []Edge
	// Written holds, sorted, the IDs of the locks that something takes exclusively.
	Written []string
}
