package engine_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/observe"
)

// load type-checks packages that import sync, and each but the first the one before it as "below".
// It returns a function that runs the engine on them in turn, and gives the result of the last.
func load(tb testing.TB, packages ...string) func() *engine.Result {
	tb.Helper()
	fset, std := token.NewFileSet(), importer.Default()
	var passes []*analysis.Pass
	for i, decls := range packages {
		imports := `import "sync"; `
		if i > 0 {
			imports += `import below "below"; `
		}
		file, err := parser.ParseFile(fset, fmt.Sprint("generated", i, ".go"), "package generated\n"+imports+"\n"+decls, parser.SkipObjectResolution)
		if err != nil {
			tb.Fatal(err)
		}
		info := &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
			Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
		}
		checker := &types.Config{Importer: importerFunc(func(path string) (*types.Package, error) {
			if path == "below" {
				return passes[i-1].Pkg, nil
			}
			return std.Import(path)
		})}
		pkg, err := checker.Check(fmt.Sprint("example.com/generated", i), fset, []*ast.File{file}, info)
		if err != nil {
			tb.Fatal(err)
		}
		passes = append(passes, &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info})
	}
	return func() (last *engine.Result) {
		facts := map[*types.Package]analysis.Fact{}
		for _, pass := range passes {
			pass.ExportPackageFact = func(fact analysis.Fact) { facts[pass.Pkg] = fact }
			pass.ImportPackageFact = func(pkg *types.Package, into analysis.Fact) bool {
				if facts[pkg] != nil {
					reflect.ValueOf(into).Elem().Set(reflect.ValueOf(facts[pkg]).Elem())
				}
				return facts[pkg] != nil
			}
			result, err := engine.New(config.Fixed(config.Default())).Run(pass)
			if err != nil {
				tb.Fatal(err)
			}
			last = result.(*engine.Result)
		}
		return last
	}
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// repeat fills in a template for each number below n. It writes # for the number and @ for the next.
func repeat(n int, template string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(template))
	}
	return text.String()
}

func relocks(result *engine.Result) (count int) {
	for _, n := range result.Nestings {
		if n.Relation == observe.Same {
			count++
		}
	}
	return count
}

func TestLeakIsFoundAfterThousandsOfBranches(t *testing.T) {
	result := load(t, `var mu, other sync.Mutex
func F(in []bool) {
	mu.Lock()
`+repeat(3000, "if in[#] { other.Lock(); other.Unlock() }\n")+`
	if len(in) > 9000 { return }
	mu.Unlock()
}`)()
	if len(result.Leaks) != 1 || result.Leaks[0].Lock.Label != "mu" {
		t.Errorf("leaks are %+v, want one of mu", result.Leaks)
	}
}

func TestExhaustedBudgetYieldsNoGuess(t *testing.T) {
	result := load(t, repeat(100, "var mu# sync.Mutex\n")+"func lockSome(in []bool) {\n"+
		repeat(100, "if in[#] { mu#.Lock() }\n")+repeat(100, "if in[#] { mu#.Unlock() }\n")+`}
var outer sync.Mutex
func F(in []bool) { outer.Lock(); lockSome(in); outer.Unlock() }
func G() { outer.Lock(); outer.Lock() }`)()
	if len(result.Leaks)+len(result.Cycles) != 0 {
		t.Errorf("correct code has leaks %+v and cycles %+v", result.Leaks, result.Cycles)
	}
	if got := relocks(result); got != 1 {
		t.Errorf("found %d relocks, want the one in the small function", got)
	}
}

func TestOrderIsFollowedThroughAThousandCalls(t *testing.T) {
	result := load(t, "var first, second sync.Mutex\n"+repeat(1000, "func f#() { f@() }\n")+`
func f1000() { second.Lock(); second.Unlock() }
func Down() { first.Lock(); f0(); first.Unlock() }
func Up() { second.Lock(); first.Lock(); first.Unlock(); second.Unlock() }`)()
	if len(result.Cycles) != 1 {
		t.Errorf("found %d cycles, want 1", len(result.Cycles))
	}
}

// TestCycleExistsExactlyWhenBuiltIn nests locks in rising order along random calls, and for odd seeds reverses one pair.
func TestCycleExistsExactlyWhenBuiltIn(t *testing.T) {
	for seed := range uint64(20) {
		program := callGraph(60, seed) + bottom(60)
		if seed%2 == 1 {
			program += "func (s *S0) Reversed() { s.next0.mu.Lock(); defer s.next0.mu.Unlock(); s.mu.Lock(); s.mu.Unlock() }"
		}
		result := load(t, program)()
		if len(result.Cycles) != int(seed%2) || relocks(result)+len(result.Leaks) != 0 {
			t.Errorf("seed %d: %d cycles, %d relocks, %d leaks", seed, len(result.Cycles), relocks(result), len(result.Leaks))
		}
	}
}

// callGraph writes n types, each of which calls three later ones under its lock, one through an interface.
func callGraph(n int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := range n {
		later := func() int { return min(i+1+random.IntN(20), n) }
		fmt.Fprintf(&text, `type I%[1]d interface{ Do(n int) error }
type S%[1]d struct { mu sync.Mutex; next0 *S%[2]d; next1 *S%[3]d; next2 I%[1]d }
func New%[1]d(next *S%[4]d) *S%[1]d { return &S%[1]d{next2: next} }
func (s *S%[1]d) Do(n int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := 0; i < n; i++ {
		if err := s.next0.Do(i); err != nil { return err }
	}
	if n > 3 { return s.next1.Do(n) }
	return s.next2.Do(n)
}
`, i, later(), later(), later())
	}
	return text.String()
}

// bottom writes the type that ends a call graph of n others.
func bottom(n int) string {
	return fmt.Sprintf("type S%[1]d struct{ mu sync.Mutex }\nfunc (s *S%[1]d) Do(int) error { return nil }\n", n)
}

// deepCallGraph writes one call graph that runs through n packages. Type-checking it as one takes minutes.
func deepCallGraph(n int) []string {
	const size = 250
	packages := []string{callGraph(size, 0) + bottom(size)}
	for seed := range uint64(n - 1) {
		packages = append(packages, callGraph(size, seed+1)+fmt.Sprintf("type S%d = below.S0\n", size))
	}
	return packages
}

// widePackage writes n unrelated types with ordinary methods, and functions of 1,700 branches that use them.
func widePackage(n int) string {
	return repeat(n, `type T# struct { mu sync.RWMutex; items map[string]int; done chan bool }
func (t *T#) Get(key string) (int, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	n, ok := t.items[key]
	return n, ok
}
func (t *T#) Add(keys []string) {
	t.mu.Lock()
	for _, key := range keys {
		if key == "" { t.mu.Unlock(); return }
		t.items[key]++
	}
	t.mu.Unlock()
	go func() { t.done <- true }()
}
var t# T#
`) + repeat(n/1700, "func All#(keys []string) {\n"+repeat(1700, "if _, ok := t#.Get(keys[#]); !ok { t#.Add(keys) }\n")+"}\n")
}

// BenchmarkScale runs the engine on about 30,000 and 300,000 lines of each shape.
func BenchmarkScale(b *testing.B) {
	for _, shape := range []struct {
		name  string
		write func(times int) []string
	}{
		{"package", func(times int) []string { return []string{widePackage(1700 * times)} }},
		{"callgraph", func(times int) []string { return deepCallGraph(10 * times) }},
	} {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", shape.name, times), func(b *testing.B) {
				run := load(b, shape.write(times)...)
				b.ReportAllocs()
				for b.Loop() {
					runtime.KeepAlive(run())
				}
			})
		}
	}
}
