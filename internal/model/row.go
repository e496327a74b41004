// Package model describes library functions as data, so that no rule names a library.
package model

import "strings"

// A Row says what one function does. Its zero fields do not apply.
type Row struct {
	// Func is "import/path.Func" or "import/path.Type.Method", with no major version suffix.
	// In the built-in tables, {a,b} lists alternatives and * stands for any type or any method.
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
	// Field names the field of the options, or of the result, that decides.
	Field string
}

// Has reports whether the row has any of the traits.
func (r *Row) Has(traits Trait) bool { return r.Traits&traits != 0 }

// An Operand picks a call's receiver or one of its arguments.
type Operand uint8

// Receiver is the receiver of a method.
const Receiver Operand = 1

// Arg picks an argument, counted from zero without the receiver.
func Arg(index int) Operand { return Operand(index + 2) }

// Index returns the argument that o picks. It is negative for the receiver and for none.
func (o Operand) Index() int { return int(o) - 2 }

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

// The actions that only the built-in tables use.
const (
	NewLock      Action = Rollback + 1 + iota // returns a handle for Key in the session On, with options Value
	Tries                                     // returns an option that allows Value attempts
	ReadView                                  // returns a Locker for the read side of On
	Renew                                     // extends the lock On, and fails if it has been lost
	Inspect                                   // reads a lock, and does not keep it
	CloseSession                              // releases every lock of the session On, and rolls back its transaction
	LeaseContext                              // returns a context that carries the lease On
	Transact                                  // locks Key, begins on On, runs Callback, commits, releases
	AfterCommit                               // holds the lease On until the transaction Value ends

	Claim     // sets Key to Value for TTL if it is absent
	Delete    // deletes Key
	Script    // runs the script Value on Key
	Reply     // reads the outcome of the command On
	Flush     // sends the commands of a pipeline
	Watch     // runs Callback under WATCH
	Overwrite // changes Key

	Statement  // runs the query Value on the pool or transaction On
	NewSession // returns a session of the pool On, which Begin turns into a transaction

	Run         // runs Callback before it returns
	RunOnce     // runs Callback under the lock On, the first time only
	WrapOnce    // returns a function that runs Callback the first time only
	Start       // runs Callback in a goroutine that On can wait for
	Enlist      // gives On one more answer to wait for
	Join        // waits for On
	Signal      // answers whoever waits for On
	AtomicLoad  // returns what the atomic On holds
	AtomicStore // sets On to Value and returns what it held; with a Key, only if it held that, and returns whether it did
	NewPipe     // returns the two ends of a pipe, which work as a channel does
	NewCond     // returns a condition variable on the lock On
	CondWait    // waits for On with its lock released
	Pause       // sleeps for Value
	Timer       // returns something that fires after Value
	Rearm       // sets the timer On to fire after Value
	Exit        // does not return

	Same         // returns On, or something that stands for it, unless the options Value set Field
	Format       // formats its last argument by the format Value, if any
	WriteText    // adds Value to the builder On
	ReadText     // returns what the builder On holds
	JoinText     // joins the texts On with the separator Value, or with a slash
	ReplaceText  // returns On with Value in place of Key
	Sort         // sorts On, by Callback if there is one
	MapOrder     // returns the elements of the map On
	Copy         // returns a copy of the list On
	ConcatLists  // joins the lists in On
	Encode       // calls the method Field of On, if it has one
	MapStore     // stores Value in the map On under Key
	MapLoad      // returns what the map On holds under Key
	Fail         // returns an error
	ErrorIs      // tests whether the error On is Value
	Assert       // ends the path unless its arguments report success
	WithValue    // returns the context On with Value under Key
	ContextValue // returns what the context On has under Key
	WithCancel   // returns a child of the context On and its cancel function
	Detach       // returns a context that is never cancelled, with the values of On
	Done         // returns a channel that closes when the context or session On ends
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

// The traits that only the built-in tables use.
const (
	Multi        Trait = Local << (iota + 1) // Key is a list, taken all at once
	KeySet                                   // Key is a struct with a list of read keys and one of write keys
	Chains                                   // it returns something that stands for On
	Reentrant                                // a context that carries the lease may take its keys again
	Detaches                                 // the release works with a cancelled context
	AfterContext                             // arguments are counted after the context, which old versions lack
	Writes                                   // the statement changes data whatever its text
	Pinned                                   // On is one connection, so its statements join its transaction
	InPlace                                  // the session On becomes the transaction, and serves again after it
	CancelEnds                               // cancelling the context rolls back
	OnTx                                     // On is a transaction by its type
	YieldsKeys                               // a range over the result gets the indices or keys of On
	YieldsValues                             // a range over the result gets the elements of On
	Backwards                                // the range goes from the last element to the first
	Maybe                                    // Callback may not run at all
)

// IsCatchAll reports whether the row covers whatever methods of a package have no row of their own.
func (r *Row) IsCatchAll() bool { return strings.HasSuffix(r.Func, ".*.*") }
