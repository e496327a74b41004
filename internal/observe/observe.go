// Package observe holds what the interpreter saw on the paths of a program.
// Rules decide which of it is a finding; none walks the control flow again.
package observe

import (
	"time"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
)

// A Log holds the observations of one package, and those that its wiring brought about in its imports.
type Log struct {
	Nestings    []Nesting
	Piles       []Pile
	Stalls      []Stall
	Leaks       []Leak
	Unchecked   []Unchecked
	Escapes     []Escape
	Retries     []Retry
	Claims      []Claim
	Releases    []Release
	CoarseLocks []CoarseLock
	TxEvents    []TxEvent
}

// A Place is the line that the user must change, and the calls that lead from there to the event.
type Place struct {
	At  source.Pos
	Via source.Calls
}

// Where returns the place of an observation.
func (p Place) Where() source.Pos { return p.At }

// A Lock is one taking of a lock.
type Lock struct {
	// Lock has an empty ID if neither a template nor a class is known.
	order.Lock
	// Label is the user's name for it: the template, or an access path such as c.in.mu.
	Label              string
	Shared, Try, Multi bool
	// Object names where the object of a local lock is made, if that is known.
	Object string
	// TakenAt is the user's call that takes it, outside any wrapper.
	TakenAt source.Pos
}

// Bug identifies the taking of the lock, for rules that outrank each other.
func (l Lock) Bug() []string { return []string{Identity(l.TakenAt)} }

// Step is the taking of the lock as part of a witness.
func (l Lock) Step() finding.Step { return finding.Step{At: l.TakenAt, Note: l.Label + " is locked"} }

// Identity names a bug by a place.
func Identity(at source.Pos) string { return at.File + " " + at.String() }

// A Nesting is a lock taken while another is held.
type Nesting struct {
	Place
	Held, Taken Lock
	Relation    Relation
	// Among names the type in whose collection an object comes upon its own lock, if it does.
	Among string
	// Gates are the other locks held.
	Gates []order.Gate
	// Through lists the lines on the way, any of which an ignore comment may cover.
	Through []source.Pos
	// Private says that no other goroutine can reach one of the locks yet.
	Private bool
}

// The endings of the IDs of two locks of one class that are a parent and its child.
const (
	Parent = " (parent)"
	Child  = " (child)"
)

// A Relation says how two nested locks stand to each other.
type Relation uint8

// The relations.
const (
	Different    Relation = iota // they are of different kinds
	Same                         // they are one lock
	InputOrdered                 // they are of one kind, and the input decides which comes first
	Sibling                      // they are of one kind, in an order that is fixed or not known
)

// A Pile is the greatest number of distributed keys held at a place, beyond the limit.
type Pile struct {
	Place
	Keys int
	// OneCall says that a single multi-lock takes them all.
	OneCall bool
}

// A Stall is a wait, with a lock held, for goroutines that need that lock to answer.
type Stall struct {
	Place
	Held Lock
	// On names the channel, WaitGroup or condition variable.
	On string
	// NeededAt is where the other side takes the lock, and NeededShared says that it does so to read.
	NeededAt     source.Pos
	NeededShared bool
}

// A Leak is a lock that a path keeps.
type Leak struct {
	Place
	Lock Lock
	How  Keeping
}

// A Keeping is a way of keeping a lock.
type Keeping uint8

// The ways of keeping a lock.
const (
	Returns       Keeping = iota // the path returns, while others release
	GoesRound                    // the path loops, while others release
	Fails                        // the path returns an error, so that its caller will not release
	NeverReleased                // nothing releases it
)

// An Unchecked is work, or a release, that runs after an acquire failed.
type Unchecked struct {
	Place
	Lock    Lock
	RunsAt  source.Pos
	Unlocks bool
}

// An Escape is a goroutine that a lock does not cover to its end.
type Escape struct {
	Place
	Lock                  Lock
	StartedAt, ReleasedAt source.Pos
	How                   Escaping
}

// An Escaping is a way in which a goroutine and a lock go wrong.
type Escaping uint8

// The ways of escaping.
const (
	Outlives      Escaping = iota // the starter releases while the goroutine works
	ReleasedTwice                 // both release
	HandedOver                    // the goroutine releases while the starter works
)

// A Retry is a loop that tries one lock more than ten times.
type Retry struct {
	Place
	Lock Lock
	Pace Pace
	// Pause is the length of a Fixed pause.
	Pause time.Duration
	// Ends says that something other than success can end the loop; Capped, that a count which is not known does.
	Ends, Capped bool
}

// Bug identifies the loop, for rules that outrank each other.
func (r Retry) Bug() []string { return []string{Identity(r.At)} }

// A Pace is what happens between two attempts.
type Pace uint8

// The paces.
const (
	NoPause      Pace = iota
	Fixed             // the same known pause
	FixedUnknown      // the same pause, of unknown length
	Gentle            // a pause that varies, a notification, an acquire that waits, or something not known
)

// A Claim is a hand-made Redis lock that is taken with no time to live.
type Claim struct {
	Place
	Lock Lock
}

// A Release is the freeing of a distributed lock in a way that has a weakness.
type Release struct {
	Place
	Lock     Lock
	Weakness Weakness
}

// A Weakness is what can go wrong with a release.
type Weakness uint8

// The weaknesses.
const (
	Unconditional Weakness = iota // the key is deleted whoever holds it by then
	ConstantOwner                 // every holder compares the same value
	Cancellable                   // its context may have been cancelled
)

// A CoarseLock is a constant key held around work on one entity.
type CoarseLock struct {
	Place
	Lock   Lock
	Entity string
}

// A TxEvent is something that happens to, or beside, a transaction.
type TxEvent struct {
	Place
	What    TxHappening
	BegunAt source.Pos
	// EndedAt is the commit or rollback that it concerns.
	EndedAt source.Pos
	// Lock is set where a lock is involved.
	Lock Lock
}

// Bug identifies the transaction, for rules that outrank each other.
func (e TxEvent) Bug() []string { return []string{Identity(e.BegunAt)} }

// BeginStep is the beginning of the transaction as part of a witness.
func (e TxEvent) BeginStep() finding.Step {
	return finding.Step{At: e.BegunAt, Note: "the transaction begins"}
}

// A TxHappening is a kind of [TxEvent].
type TxHappening uint8

// The happenings.
const (
	UnlockedEarly    TxHappening = iota // a lock that guarded its writes is released, and it commits later
	CommitPastHandle                    // it is tied to a lease, but committed directly
	LockedInside                        // a distributed lock is taken while it is open
	LeftOpen                            // a path returns without ending it
	PoolStatement                       // a statement goes to its pool while it is open
	PoolBegin                           // another transaction begins on its pool
	UsedAfterCommit
	UsedAfterRollback
	GoroutineOutlives // it ends while a goroutine uses it
)
