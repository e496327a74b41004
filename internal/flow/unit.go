package flow

import (
	"hash/crc32"
	"slices"
	"sync"
)

// A Unit holds the event graphs of one package.
type Unit struct {
	// Prefix is what the names of its functions begin with: as a rule, the import path.
	Prefix      string
	Funcs       []*Func
	Conversions []Conversion
	Promoted    []Promotion

	indexOnce sync.Once
	index     index
}

// A Conversion records that code outside tests puts a value of Type in the interface Iface.
type Conversion struct{ Iface, Type string }

// A Promotion says how a type gets a method from an embedded field.
type Promotion struct {
	// Method is the type's name, a dot and the method's.
	Method string
	// Path leads from the value to the receiver: an OpField for each step, with the field's Kind.
	Path []Instr
	// Target is the method that runs; Iface is set if that is an interface's.
	Target, Iface string
}

// A Site is an instruction of a function.
type Site struct {
	Fn *Func
	In *Instr
}

type index struct {
	funcs      map[string]*Func
	sites      map[string][]Site
	types      map[string][]string
	promotions map[string][]*Promotion
}

// Func returns the function called name, or nil.
func (u *Unit) Func(name string) *Func { return u.indexed().funcs[name] }

// Sites returns, outside tests, the stores to the field or variable called
// name, or the calls and closures of the function or interface method called name.
func (u *Unit) Sites(name string) []Site { return u.indexed().sites[name] }

// Types returns the types that the package converts to the interface.
func (u *Unit) Types(iface string) []string { return u.indexed().types[iface] }

// Promotions returns how the method is promoted, if it is.
func (u *Unit) Promotions(method string) []*Promotion { return u.indexed().promotions[method] }

// A Digest tells which names a unit may have something to say about, without decoding it.
type Digest []uint32

// Hash returns a name's entry in a digest.
func Hash(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

// Has reports whether the unit may know the name with this hash.
func (d Digest) Has(hash uint32) bool {
	_, found := slices.BinarySearch(d, hash)
	return found
}

// Digest summarises the names for which Sites, Types or Promotions have an answer.
func (u *Unit) Digest() Digest {
	var digest Digest
	for name := range u.indexed().sites {
		digest = append(digest, Hash(name))
	}
	for _, c := range u.Conversions {
		digest = append(digest, Hash(c.Iface))
	}
	for _, p := range u.Promoted {
		digest = append(digest, Hash(p.Method))
	}
	slices.Sort(digest)
	return slices.Compact(digest)
}

func (u *Unit) indexed() *index {
	u.indexOnce.Do(func() {
		u.index = index{map[string]*Func{}, map[string][]Site{}, map[string][]string{}, map[string][]*Promotion{}}
		for _, c := range u.Conversions {
			u.index.types[c.Iface] = append(u.index.types[c.Iface], c.Type)
		}
		for i, p := range u.Promoted {
			u.index.promotions[p.Method] = []*Promotion{&u.Promoted[i]}
		}
		for _, fn := range u.Funcs {
			u.index.funcs[fn.Name] = fn
			if fn.Has(Test) {
				continue
			}
			for in := range fn.All {
				if name := siteName(in); name != "" {
					u.index.sites[name] = append(u.index.sites[name], Site{fn, in})
				}
			}
		}
	})
	return &u.index
}

func siteName(in *Instr) string {
	switch in.Op {
	case OpStore, OpClosure:
		return in.Name
	case OpCall:
		if len(in.Args) > 0 && !in.Has(Quiet) {
			return in.Name
		}
	case OpInvoke:
		return Last(in.Name)
	}
	return ""
}

// All yields the function's instructions.
func (f *Func) All(yield func(*Instr) bool) {
	for b := range f.Blocks {
		for i := range f.Blocks[b].Instrs {
			if !yield(&f.Blocks[b].Instrs[i]) {
				return
			}
		}
	}
}
