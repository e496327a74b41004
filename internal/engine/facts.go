package engine

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/interp"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
)

// A fact holds a record for a package and for each read package that it imports,
// directly or not, because go vet hands on the facts of direct imports only.
type fact struct {
	// records are sorted by path.
	records []*record
}

func (*fact) AFact() {}

func (f *fact) String() string { return fmt.Sprintf("event graphs of %d packages", len(f.records)) }

// A record is what one package knows. Between processes it travels as bytes,
// which are passed on as they are and decoded only if something asks.
type record struct {
	path    string
	head    func() *head
	body    func() *body
	encoded func() wire

	indexOnce sync.Once
	summaries map[string]*interp.Summary
	orderOnce sync.Once
	order     *order.Index
}

// A head is the part of a record that every importer reads.
type head struct {
	Prefix  string
	Own     bool
	Digest  flow.Digest
	Ignores ignore.Set
	Graph   *order.Graph
	// Blamed lists the edges of the cycles that closed here, and Seen the observations made here.
	Blamed [][2]string
	Seen   []uint64
	// Revises lists the packages whose functions were analysed again here.
	Revises []string
}

type body struct {
	Unit      *flow.Unit
	Summaries []interp.Summary
	Revised   []interp.Revised
}

type wire struct {
	Path       string
	Head, Body []byte
}

func newRecord(path string, h *head, b *body) *record {
	return &record{
		path: path, head: func() *head { return h }, body: func() *body { return b },
		encoded: func() wire { return wire{path, encode(h), encode(b)} },
	}
}

func encode[T any](v T) []byte {
	var buf bytes.Buffer
	if err := gob.NewEncoder(&buf).Encode(v); err != nil {
		panic(err) // the types are fixed
	}
	return buf.Bytes()
}

func decodeLater[T any](data []byte) func() *T {
	return sync.OnceValue(func() *T {
		v := new(T)
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(v); err != nil {
			panic(err) // drivers key their caches by this program, which wrote the data
		}
		return v
	})
}

func (f *fact) GobEncode() ([]byte, error) {
	wires := make([]wire, len(f.records))
	for i, r := range f.records {
		wires[i] = r.encoded()
	}
	return encode(wires), nil
}

func (f *fact) GobDecode(data []byte) error {
	var wires []wire
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&wires); err != nil {
		return err
	}
	for _, w := range wires {
		f.records = append(f.records, &record{
			path: w.Path, head: decodeLater[head](w.Head), body: decodeLater[body](w.Body), encoded: func() wire { return w },
		})
	}
	return nil
}

func (r *record) flowPackage(forTests bool) *flow.Package {
	return &flow.Package{
		Prefix: r.head().Prefix, Own: r.head().Own, ForTests: forTests, Digest: r.head().Digest,
		Unit: func() *flow.Unit { return r.body().Unit },
	}
}

func (r *record) setSummaries(out interp.Output, program *flow.Program) {
	r.body().Summaries, r.body().Revised = out.Summaries, out.Revised
	for _, revised := range out.Revised {
		r.head().Revises = append(r.head().Revises, program.PackageOf(revised.Func).Prefix)
	}
	r.head().Revises = slices.Compact(slices.Sorted(slices.Values(r.head().Revises)))
}

func (r *record) summary(name string) *interp.Summary {
	r.indexOnce.Do(func() {
		b := r.body()
		r.summaries = map[string]*interp.Summary{}
		for i := range b.Summaries {
			if b.Summaries[i].Root {
				r.summaries[b.Unit.Funcs[i].Name] = &b.Summaries[i]
			}
		}
		for i := range b.Revised {
			r.summaries[b.Revised[i].Func] = &b.Revised[i].Summary
		}
	})
	return r.summaries[name]
}

func (r *record) orderIndex() *order.Index {
	r.orderOnce.Do(func() { r.order = order.NewIndex(r.head().Graph) })
	return r.order
}

// imports is the union of the facts of a package's imports.
type imports struct {
	records []*record
	// sources lists, by prefix, the records that have summaries of a package: its own, then those that revise it.
	sources map[string][]*record
	// forTests marks the records that only test files bring in. They give other code no implementations and no edges.
	forTests map[*record]bool
	direct   []*fact
}

func byPath(a, b *record) int { return cmp.Compare(a.path, b.path) }

// importsOf returns what the test files of a package import, or what the others do.
func importsOf(pass *analysis.Pass, inTests bool) (packages []*types.Package) {
	for _, file := range pass.Files {
		for _, spec := range file.Imports {
			name := pass.TypesInfo.PkgNameOf(spec)
			if name != nil && source.At(pass.Fset, file.Package).InTest() == inTests && !slices.Contains(packages, name.Imported()) {
				packages = append(packages, name.Imported())
			}
		}
	}
	return packages
}

func importFacts(pass *analysis.Pass) *imports {
	known := &imports{sources: map[string][]*record{}, forTests: map[*record]bool{}}
	seen := map[string]bool{pass.Pkg.Path(): true}
	for _, inTests := range []bool{false, true} {
		for _, imported := range importsOf(pass, inTests) {
			f := new(fact)
			if !pass.ImportPackageFact(imported, f) {
				continue
			}
			if !inTests {
				known.direct = append(known.direct, f)
			}
			for _, r := range f.records {
				if !seen[r.path] {
					seen[r.path], known.sources[r.head().Prefix], known.forTests[r] = true, []*record{r}, inTests
					known.records = append(known.records, r)
				}
			}
		}
	}
	slices.SortFunc(known.records, byPath)
	for _, r := range known.records {
		for _, prefix := range r.head().Revises {
			known.sources[prefix] = append(known.sources[prefix], r)
		}
	}
	return known
}

func (k *imports) summaries(pkg *flow.Package, fn *flow.Func) (stored []*interp.Summary) {
	for _, r := range k.sources[pkg.Prefix] {
		if summary := r.summary(fn.Name); summary != nil {
			stored = append(stored, summary)
		}
	}
	return stored
}

func (k *imports) has(path string) bool {
	_, found := slices.BinarySearchFunc(k.records, &record{path: path}, byPath)
	return found
}

// with returns the fact of the package whose record is self.
func (k *imports) with(self *record) *fact {
	f := &fact{records: append(slices.DeleteFunc(slices.Clone(k.records), func(r *record) bool { return k.forTests[r] }), self)}
	slices.SortFunc(f.records, byPath)
	return f
}

// wiredBy returns the user's packages whose holes a package may fill: all for a
// program, and else those to whose functions, fields or interfaces it hands something.
func (k *imports) wiredBy(unit *flow.Unit, program *flow.Program, isMain bool) []*flow.Unit {
	wired := map[*flow.Package]bool{}
	for _, conversion := range unit.Conversions {
		if !model.DeclaresCommonInterfaces(flow.Owner(conversion.Iface)) {
			wired[program.PackageOf(conversion.Iface)] = true
		}
	}
	for _, fn := range unit.Funcs {
		passesFuncs := slices.ContainsFunc(fn.Consts, func(c flow.Const) bool { return c.Form == flow.FuncRef })
		for in := range fn.All {
			passesFuncs = passesFuncs || in.Op == flow.OpClosure
		}
		for in := range fn.All {
			if !passesFuncs || fn.Has(flow.Test) {
				break
			}
			if in.Op == flow.OpStore && in.Kind == flow.Function || in.Op == flow.OpCall && storesFuncs(program.Func(in.Name)) {
				wired[program.PackageOf(in.Name)] = true
			}
		}
	}
	var units []*flow.Unit
	for _, r := range k.records {
		if r.head().Own && !k.forTests[r] && (isMain || wired[program.PackageOf(r.head().Prefix+".init")]) {
			units = append(units, r.body().Unit)
		}
	}
	return units
}

func storesFuncs(fn *flow.Func) bool {
	return fn != nil && fn.Effects&flow.Stores != 0 && slices.ContainsFunc(fn.Params, func(p flow.Param) bool { return p.Kind == flow.Function })
}
