package propertytest

import (
	"fmt"
	"go/format"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
)

// layers are the packages of a program. Each may import those before it.
var layers = []string{"base", "store", "service", "api"}

// signature is that of every generated function. tx is nil until a transaction begins.
const signature = "(e *base.Env, tx *sql.Tx) error"

// A program is a main package and its layers, under construction.
type program struct {
	*rand.Rand
	name string
	// decls holds the code of each layer, and fields those of base.Env.
	decls  []string
	fields string
	// wiring holds the fields that main sets, and entries the functions that it starts.
	wiring  string
	entries []string
	names   int
	// wired says that the path under construction has a call which only main can resolve.
	wired bool
	// choices names what was picked, for the report of a failure.
	choices []string
}

// code writes statements for a layer. They go on to the next statement, or return an error.
type code func(layer int) string

func newProgram(seed uint64) *program {
	return &program{Rand: rand.New(rand.NewPCG(seed, 0)), name: fmt.Sprint("p", seed), decls: make([]string, len(layers))}
}

// pick returns one of the options, and notes its name.
func pick[T any](p *program, options map[string]T) T {
	names := slices.Sorted(maps.Keys(options))
	name := names[p.IntN(len(names))]
	p.choices = append(p.choices, name)
	return options[name]
}

func (p *program) fresh(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

// declare adds code to a layer, with a fresh name for each NAME, and returns that name qualified by its package.
func (p *program) declare(layer int, prefix, text string) string {
	name := p.fresh(prefix)
	p.decls[layer] += strings.ReplaceAll(text, "NAME", name) + "\n\n"
	return layers[layer] + "." + name
}

func literal(layer int, body code) string { return "func" + signature + " " + block(layer, body) }

func block(layer int, body code) string { return "{\n" + body(layer) + "return nil\n}" }

func (p *program) function(layer int, body code) string {
	return p.declare(layer, "Do", "func NAME"+signature+" "+block(layer, body))
}

// entry adds a function that main runs beside the others.
func (p *program) entry(body code) {
	p.wired = false
	p.entries = append(p.entries, p.function(len(layers)-1, body))
}

func checked(call string) string { return "if err := " + call + "; err != nil {\nreturn err\n}\n" }

func text(statements string) code { return func(int) string { return statements } }

func sequence(parts ...code) code {
	return func(layer int) (all string) {
		for _, part := range parts {
			all += part(layer)
		}
		return all
	}
}

// archive returns the program's files as a txtar archive.
func (p *program) archive() string {
	var starts string
	for _, entry := range p.entries {
		starts += "go " + entry + "(e, nil)\n"
	}
	files := p.file("main", "func main() {\ndb, _ := sql.Open(os.Args[1], os.Args[2])\n"+
		"e := &base.Env{DB: db, Locks: redsync.New(), ID: os.Args[3], Flags: make([]bool, len(os.Args)),\n"+p.wiring+"}\n"+starts+"select {}\n}\n")
	for i, layer := range layers {
		decls := p.decls[i]
		if i == 0 {
			decls = "type Env struct {\nDB *sql.DB\nLocks *redsync.Redsync\nID string\nFlags []bool\nCount int\n" + p.fields + "}\n\n" + decls
		}
		files += p.file(layer, decls)
	}
	return files
}

var qualifier = regexp.MustCompile(`\w+\.`)

func (p *program) file(pkg, decls string) string {
	decls = strings.ReplaceAll(decls, pkg+".", "")
	paths := []string{"database/sql", "errors", "fmt", "os", "sync", "github.com/go-redsync/redsync"}
	for _, layer := range layers {
		paths = append(paths, "example.com/shop/"+p.name+"/"+layer)
	}
	used := qualifier.FindAllString(decls, -1)
	var imports string
	for _, importPath := range paths {
		if slices.Contains(used, path.Base(importPath)+".") {
			imports += fmt.Sprintf("import %q\n", strings.Replace(importPath, "redsync/redsync", "redsync/redsync/v4", 1))
		}
	}
	source, err := format.Source([]byte("package " + pkg + "\n" + imports + decls))
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf("-- %s/%s/%[2]s.go --\n%s", p.name, pkg, source)
}
