package setupcheck

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/keyclass"
	"github.com/lockvet/lockvet/internal/rules"
	"github.com/lockvet/lockvet/internal/source"
)

const runtimePath = "github.com/lockvet/lockvet/runtime"

// A comparison holds a package's uses of the runtime against the configuration.
type comparison struct {
	*literals
	pass     *analysis.Pass
	cfg      *config.Config
	findings []finding.Finding
}

func mismatches(pass *analysis.Pass, cfg *config.Config) []finding.Finding {
	if !slices.ContainsFunc(pass.Pkg.Imports(), func(p *types.Package) bool { return p.Path() == runtimePath }) {
		return nil
	}
	c := &comparison{literals: newLiterals(pass.TypesInfo, pass.Files), pass: pass, cfg: cfg}
	for _, file := range pass.Files {
		// Tests are free to try other settings.
		if source.At(pass.Fset, file.Package).InTest() {
			continue
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CallExpr:
				c.call(node)
			case *ast.CompositeLit:
				// A list is judged where it is written, since another package may be the one that passes it on.
				if t := c.info.TypeOf(node); t != nil && types.TypeString(t.Underlying(), nil) == "[]"+runtimePath+".Class" && len(node.Elts) > 0 && !c.changed[node] {
					c.order(node, node.Elts)
				}
			}
		}
	}
	return c.findings
}

func (c *comparison) report(node ast.Node, difference, consequence string) {
	c.findings = append(c.findings, finding.Finding{
		Rule:    rules.RuntimeMismatch,
		At:      source.At(c.pass.Fset, node.Pos()),
		Message: difference + ", so " + consequence + ": generate the options with `lockvet order` and pass them to the runtime",
	})
}

// runtimeFunc returns the function of the runtime that e calls, or nil.
func (c *comparison) runtimeFunc(e ast.Expr) *types.Func {
	if call, ok := e.(*ast.CallExpr); ok {
		if f := typeutil.StaticCallee(c.info, call); f != nil && f.Pkg() != nil && f.Pkg().Path() == runtimePath && f.Signature().Recv() == nil {
			return f
		}
	}
	return nil
}

func (c *comparison) call(call *ast.CallExpr) {
	switch f := c.runtimeFunc(call); {
	case f == nil:
	case f.Name() == "WithOrder" && !call.Ellipsis.IsValid():
		c.order(call, call.Args)
	case f.Name() == "WithMaxKeys":
		if value := c.constant(call.Args[0]); value != nil {
			if n, ok := constant.Int64Val(constant.ToInt(value)); ok {
				c.limit(call, "is", int(n))
			}
		}
	case f.Signature().Variadic() && f.Signature().Results().Len() > 0 &&
		types.TypeString(f.Signature().Results().At(0).Type(), nil) == "*"+runtimePath+".Client":
		c.constructor(call, call.Args[min(f.Signature().Params().Len()-1, len(call.Args)):])
	}
}

// constructor reports the defaults that a client keeps, if all of its options can be seen.
func (c *comparison) constructor(call *ast.CallExpr, options []ast.Expr) {
	if call.Ellipsis.IsValid() {
		list, ok := c.resolve(options[0]).(*ast.CompositeLit)
		if !ok {
			return
		}
		options = list.Elts
	}
	given := map[string]bool{}
	for _, option := range options {
		f := c.runtimeFunc(c.resolve(option))
		if f == nil {
			return
		}
		given[f.Name()] = true
	}
	if !given["WithOrder"] {
		c.compareOrder(call, "is left at", keyclass.Default)
	}
	if !given["WithMaxKeys"] {
		c.limit(call, "is left at", keyclass.DefaultMaxKeys)
	}
}

func (c *comparison) limit(node ast.Node, verb string, limit int) {
	if limit != c.cfg.MaxKeys {
		c.report(node, fmt.Sprintf("the runtime's key limit %s %d, but %s has %d", verb, limit, origin(c.cfg), c.cfg.MaxKeys),
			"one of them refuses what the other allows")
	}
}

func (c *comparison) order(node ast.Node, elements []ast.Expr) {
	classes := make([]keyclass.Class, len(elements))
	for i, element := range elements {
		var known bool
		if classes[i], known = c.class(element); !known {
			return
		}
	}
	// The runtime itself refuses an order that is not valid.
	if order, err := keyclass.NewOrder(classes); err == nil {
		c.compareOrder(node, "is", order)
	}
}

func (c *comparison) compareOrder(node ast.Node, verb string, order *keyclass.Order) {
	// Only the words decide how keys sort.
	if slices.EqualFunc(order.Classes(), c.cfg.Order.Classes(), func(a, b keyclass.Class) bool { return slices.Equal(words(a), words(b)) }) {
		return
	}
	c.report(node, fmt.Sprintf("the runtime's order %s [%s], but %s has [%s]", verb, describe(order), origin(c.cfg), describe(c.cfg.Order)),
		"code that passes the check can be refused, or deadlock, when it runs")
}

func words(class keyclass.Class) []string {
	return slices.Compact(slices.Sorted(slices.Values(class.Words)))
}

func describe(order *keyclass.Order) string {
	var classes []string
	for _, class := range order.Classes() {
		classes = append(classes, strings.Join(class.Words, "|"))
	}
	return strings.Join(classes, ", ")
}
