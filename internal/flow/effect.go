package flow

import "github.com/lockvet/lockvet/internal/model"

// An Effect is a kind of event that a function may cause.
type Effect uint16

// The effects.
const (
	Locks Effect = 1 << iota
	Unlocks
	Transacts // begins or ends a transaction
	Queries   // runs a statement or writes to Redis
	Starts    // starts a goroutine
	Waits     // waits for another goroutine, or answers one
	Enlists   // adds to a WaitGroup
	Pauses
	Exits   // may not return
	Dynamic // calls something that depends on wiring
	Stores  // sets a field or variable that the analysis follows
	Formats // formats or encodes values that it is given, which calls their methods
	Works   // calls unread code that may wait or touch a store
)

// EffectOf returns the effects of a modelled function.
func EffectOf(action model.Action) Effect { return actionEffects[action] }

var actionEffects = map[model.Action]Effect{
	model.Acquire: Locks, model.Claim: Locks, model.RunOnce: Locks | Dynamic,
	model.Release: Unlocks, model.CloseSession: Unlocks,
	model.Delete: Unlocks | Queries, model.Script: Unlocks | Queries,
	model.Begin: Transacts, model.Commit: Transacts, model.Rollback: Transacts,
	model.Transact: Locks | Transacts, model.AfterCommit: Transacts,
	model.Statement: Queries, model.Overwrite: Queries,
	model.Run: Dynamic, model.Watch: Dynamic, model.Start: Starts | Dynamic,
	model.Join: Waits, model.Signal: Waits, model.CondWait: Waits,
	model.Pause: Pauses, model.Rearm: Pauses, model.Exit: Exits, model.Assert: Exits,
	model.Encode: Formats, model.AtomicStore: Stores, model.MapStore: Stores, model.Sort: Stores, model.Enlist: Enlists,
}
