package flow

// An Instr is one step of a function. Op says which fields apply.
type Instr struct {
	Op Op
	// Kind is that of the result, or of the value loaded or stored.
	Kind  Kind
	Flags Flag
	// ContextArg is one more than the index of a call's first context argument, without the receiver.
	ContextArg uint8
	Dst        Reg
	Line, Col  int32
	Int        int64
	Name, Type string
	Args       []Reg
	Results    []Kind
}

// Has reports whether the instruction has any of the flags.
func (in *Instr) Has(flags Flag) bool { return in.Flags&flags != 0 }

// IsCall reports whether the instruction calls, defers or starts a function.
func (in *Instr) IsCall() bool { return in.Op >= OpCall && in.Op <= OpCallValue }

// An Op is an operation. The comments call the arguments a, b and so on.
type Op uint8

// The operations.
const (
	OpUnknown Op = iota // something computed from the arguments
	OpAlloc             // a new variable called Name, of Type
	OpChan              // a new channel with capacity a
	OpField             // the address of the field Name in a; Type names what the field points to
	OpIndex             // the address of a[b]
	OpLoad              // *a
	OpStore             // *a = b
	OpHas               // whether the map element at a exists
	OpNext              // the next (ok, key, element) of the map a
	OpExtract           // part Int of the tuple a
	OpList              // a slice of the arguments
	OpAppend            // append(a, b...)
	OpLen               // len(a)
	OpConcat            // a + b
	OpArith             // a and b under the token.Token Int
	OpNot               // !a
	OpEqual             // a == b; Kind is that of the operands
	OpLess              // a < b
	OpBox               // a as an interface value of dynamic Type
	OpAssert            // (a.(Type), ok)
	OpClosure           // the function Name bound to the arguments

	OpCall      // calls Name
	OpInvoke    // calls the interface method Name on a, whose static interface is Type
	OpCallValue // calls a

	OpSend   // a <- b
	OpRecv   // <-a
	OpClose  // close(a)
	OpSelect // Name has an r or s for each channel argument; the values sent follow
	OpRunDefers
	OpBranch
	OpReturn
)

// A Flag refines an instruction.
type Flag uint16

// The flags.
const (
	Go         Flag = 1 << iota // the call starts a goroutine
	Defer                       // the call is deferred
	DeferOuter                  // it is deferred from a loop body to the function around it
	Receiver                    // the first argument is a receiver
	Quiet                       // the callee only computes, logs or counts
	Volatile                    // the same arguments may give another result
	Inner                       // the field is the mutex inside a lock type
	Setting                     // every store to the field is kept
	Unexported                  // the field cannot be set by another package or a decoder
	Blocking                    // the select has no default
	AnyType                     // the value is boxed in the empty interface, or asserted to an interface
	Foreign                     // the interface is declared by a package whose bodies are not read
	Element                     // the container is a map; the field is a container, and Type that of its elements
	Forwards                    // the call formats the operands that its function was given
	Repeated                    // the function tests the same condition again
	Unused                      // nothing reads the result
)
