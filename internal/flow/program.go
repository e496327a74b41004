package flow

import (
	"slices"
	"strings"
)

// A Package is a unit that is decoded only when something asks for it.
type Package struct {
	Prefix string
	// Own says that the user can change the package, so findings may lie in it.
	Own bool
	// ForTests says that only test files import it, so that it wires nothing.
	ForTests bool
	Digest   Digest
	Unit     func() *Unit
}

// A Program is a package together with those that it imports, directly or not.
type Program struct {
	packages []*Package
	byPrefix map[string]*Package
}

// Add puts a package in the program.
func (p *Program) Add(pkg *Package) {
	if p.byPrefix == nil {
		p.byPrefix = map[string]*Package{}
	}
	p.packages = append(p.packages, pkg)
	p.byPrefix[pkg.Prefix] = pkg
}

// PackageOf returns the package that declares the named function, or nil.
func (p *Program) PackageOf(name string) *Package {
	for prefix := Owner(name); len(prefix) > strings.LastIndexByte(name, '/')+1; prefix = Owner(prefix) {
		if pkg := p.byPrefix[prefix]; pkg != nil {
			return pkg
		}
	}
	return nil
}

// Func returns the graph of the named function, or nil.
func (p *Program) Func(name string) *Func {
	if pkg := p.PackageOf(name); pkg != nil {
		return pkg.Unit().Func(name)
	}
	return nil
}

func gather[T any](p *Program, name string, ask func(*Unit, string) []T) []T {
	var all []T
	hash := Hash(name)
	for _, pkg := range p.packages {
		if !pkg.ForTests && pkg.Digest.Has(hash) {
			all = append(all, ask(pkg.Unit(), name)...)
		}
	}
	return all
}

// Sites is [Unit.Sites] for the whole program.
func (p *Program) Sites(name string) []Site { return gather(p, name, (*Unit).Sites) }

// Types is [Unit.Types] for the whole program, sorted.
func (p *Program) Types(iface string) []string {
	return slices.Compact(slices.Sorted(slices.Values(gather(p, iface, (*Unit).Types))))
}

// Promotion returns how the method is promoted, or nil.
func (p *Program) Promotion(method string) *Promotion {
	if all := gather(p, method, (*Unit).Promotions); len(all) > 0 {
		return all[0]
	}
	return nil
}
