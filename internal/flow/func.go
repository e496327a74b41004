// Package flow defines event graphs: the control flow of functions, pruned to
// what matters for locks and transactions. They name everything by strings, so
// they cross package borders as facts.
package flow

import (
	"path"
	"strings"

	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/source"
)

// A Func is the event graph of one function.
type Func struct {
	// Name is "import/path.Func" or "import/path.Type.Method", with "$n" added for each level of closure.
	Name string
	File string
	// Params are the receiver, the parameters and then Free captured variables. They fill the first registers.
	Params  []Param
	Free    int
	Results []Kind
	Consts  []Const
	// Blocks are in execution order, with the blocks of a loop together and its header first.
	Blocks []Block
	// LastUse gives for each register the last block that needs it.
	LastUse []int32
	// Effects include those of callees.
	Effects Effect
	Is      FuncTrait
}

// A Param is a parameter or a captured variable.
type Param struct {
	Name string
	Kind Kind
	// Type names what it is or points to, if that has a name.
	Type string
	// Linked says that values of the type point to each other, as in a tree or a list.
	Linked bool
	// PointsTo names the types that the fields of a receiver point to.
	PointsTo []string
}

// A FuncTrait is a property of a function's declaration.
type FuncTrait uint16

// The traits of functions.
const (
	Method      FuncTrait = 1 << iota
	Closure               // a function literal
	LoopBody              // the body of a range over a function
	Entry                 // it may be called from code that is not seen
	Test                  // declared in a test file
	Modelled              // calls follow its row, not its body
	Orders                // it compares or sorts values
	Initializer           // it sets the package's variables
)

// Has reports whether the function has any of the traits.
func (f *Func) Has(traits FuncTrait) bool { return f.Is&traits != 0 }

// Pos returns the place of one of the function's instructions.
func (f *Func) Pos(in *Instr) source.Pos {
	return source.Pos{File: f.File, Line: int(in.Line), Col: int(in.Col)}
}

// Last returns the final element of a qualified name.
func Last(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Owner returns a qualified name without its final element.
func Owner(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

// Short drops the directories and the major version from a qualified name.
func Short(name string) string { return path.Base(model.Name(name)) }

// A Kind sorts Go's types by what the analysis does with their values.
type Kind uint8

// The kinds. A carrier is a type that can lead to a lock, a transaction, a channel or code.
const (
	Data Kind = iota
	Bool
	Int
	Duration
	Text
	Error
	Context
	Function
	Interface
	Chan
	Ref    // a pointer, map or slice that is a carrier, or a list of texts
	Object // a struct or array that is a carrier
	Record // any other struct or array
)

// Carries reports whether values of this kind are carriers.
func (k Kind) Carries() bool { return k >= Function && k <= Object }

// Composite reports whether values of this kind are structs or arrays.
func (k Kind) Composite() bool { return k == Object || k == Record }

// A Reg is a register if positive, a constant if negative, and unknown if zero.
type Reg int32

// Const returns the constant that a negative register stands for.
func (f *Func) Const(r Reg) Const { return f.Consts[-r-1] }

// A Const is a value known from the source alone.
type Const struct {
	Form ConstForm
	Kind Kind
	Int  int64
	Text string
}

// A ConstForm says which field of a constant counts.
type ConstForm uint8

// The forms of constants.
const (
	Zero      ConstForm = iota // nil, or an empty struct
	Literal                    // Int or Text, by Kind
	FuncRef                    // the function named Text
	GlobalRef                  // the address of the variable named Text
)

// A Block is a run of instructions. With no successor it ends in a return, or the path ends.
type Block struct {
	// Params receive the Args of the edge that was taken.
	Params []Reg
	Instrs []Instr
	// With two successors, the last instruction is an OpBranch and the first is taken if it holds.
	Succs []Edge
	// LoopEnd is, for a loop's header, the index after the loop's last block.
	LoopEnd int32
}

// An Edge leads to a block.
type Edge struct {
	To   int32
	Args []Reg
}
