// Package model describes library functions as data, so that no rule names a library.
package model

// A Row says what one function does. Its zero fields do not apply.
type Row struct {
	// Func is "import/path.Func" or "import/path.Type.Method", with no major version suffix.
	Func string
	Does Action
	// On is the lock, transaction, pool or other object that the function acts on.
	On Operand
	// Key is the key, or the slice of keys, of a distributed lock.
	Key Operand
	// Callback is the function that it runs.
	Callback Operand
	// Value is the pause, the query, the script, the owner token or the options.
	Value Operand
	// TTL is the time to live of a hand-made lock.
	TTL    Operand
	Traits Trait
}

// An Operand picks a call's receiver or one of its arguments.
type Operand uint8

// Receiver is the receiver of a method.
const Receiver Operand = 1

// Arg picks an argument, counted from zero without the receiver.
func Arg(index int) Operand { return Operand(index + 2) }

// An Action is the kind of thing that a function does. Whether an acquire or a
// begin worked is read from its error or bool result; any other result is its handle.
type Action uint8

// The actions that configuration may use.
const (
	// Acquire takes the lock On, or the distributed lock Key. With a Callback, it runs that and releases.
	Acquire Action = iota + 1
	// Release frees the lock On, or the distributed lock Key.
	Release
	// Begin opens a transaction on the pool On. With a Callback, it runs that and ends the transaction.
	Begin
	Commit
	Rollback
)

// A Trait refines an action.
type Trait uint32

// The traits that configuration may use.
const (
	// Try marks an acquire that gives up at once.
	Try Trait = 1 << iota
	// Shared marks a read lock.
	Shared
	// Local marks a lock that lives in this process.
	Local
)
