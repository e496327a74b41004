package propertytest

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/drivertest"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first program")
	programs  = flag.Uint64("programs", 400, "how many programs to generate")
)

var (
	count = text("e.Count++\n")
	write = text("if _, err := tx.Exec(\"UPDATE items SET n = n + 1 WHERE id = $1\", e.ID); err != nil {\nreturn err\n}\n")
)

// scenarios write, for each rule, a program with exactly one such bug, or its sound twin.
var scenarios = map[string]func(p *program, buggy bool){
	"cycle": func(p *program, buggy bool) {
		ring := make([]lock, 2+p.IntN(3))
		for i := range ring {
			ring[i] = p.newLock()
		}
		for i := range ring {
			outer, inner := ring[i], ring[(i+1)%len(ring)]
			if i == len(ring)-1 && !buggy {
				outer, inner = inner, outer
			}
			p.entry(p.reach(p.holding(outer, p.across(p.holding(inner, count)))))
		}
	},
	"class-order": func(p *program, buggy bool) {
		outer, inner := p.key("stock"), p.key("coupon")
		if buggy {
			outer, inner = inner, outer
		}
		p.entry(p.nested(outer, inner))
	},
	"relock": func(p *program, buggy bool) {
		l := p.newLock()
		if buggy {
			p.entry(p.nested(l, l))
		} else {
			p.entry(p.reach(sequence(p.holding(l, count), p.reach(p.holding(l, count)))))
		}
	},
	"lock-leak": func(p *program, buggy bool) {
		l := p.newLock()
		p.entry(p.reach(func(layer int) string {
			return callFunction(p, layer, func(layer int) string {
				acquire, release := p.take(l, layer)
				leave := "return errors.New(\"refused\")\n"
				if !buggy {
					leave = release + "\n" + leave
				}
				return fmt.Sprintf("%sif e.Flags[%d] {\n%s}\n%s%s\n", acquire, p.flag(), leave, count(layer), release)
			})
		}))
	},
	"tx-bypass": func(p *program, buggy bool) {
		statement := write
		if buggy {
			statement = text(strings.Replace(write(0), "tx.", "e.DB.", 1))
		}
		p.entry(p.reach(p.transacting(sequence(write, p.reach(statement)))))
	},
	"early-unlock": func(p *program, buggy bool) {
		l := p.newLock()
		if buggy {
			p.entry(p.reach(p.transacting(p.reach(p.holding(l, write)))))
		} else {
			p.entry(p.reach(p.holding(l, p.reach(p.transacting(write)))))
		}
	},
}

func (p *program) nested(outer, inner lock) code {
	return p.reach(p.holding(outer, p.reach(p.holding(inner, count))))
}

func TestVerdicts(t *testing.T) {
	lockvet, dir := drivertest.Build(t), t.TempDir()
	if err := drivertest.InitModule(dir); err != nil {
		t.Fatal(err)
	}
	var all []*program
	want := map[*program][]string{}
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		p := newProgram(seed)
		scenario, buggy := pick(p, scenarios), p.IntN(3) > 0
		if buggy {
			want[p] = []string{p.choices[0]}
		}
		scenario(p, buggy)
		all = append(all, p)
		drivertest.Write(t, dir, p.archive())
	}

	out := drivertest.Run(t, dir, lockvet, "-format=json")
	var report struct {
		Findings []struct{ Rule, File, Message string }
	}
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil || out.Stderr != "" {
		t.Fatalf("exit code %d, %v:\n%s", out.Code, err, out.Stderr)
	}
	rules, messages := map[string][]string{}, map[string][]string{}
	for _, f := range report.Findings {
		name, _, _ := strings.Cut(f.File, "/")
		rules[name], messages[name] = append(rules[name], f.Rule), append(messages[name], f.Message)
	}
	for _, p := range all {
		if !slices.Equal(rules[p.name], want[p]) {
			t.Errorf("%s (%s): want %v, got %q", p.name, strings.Join(p.choices, ", "), want[p], messages[p.name])
			if len(all) == 1 {
				t.Log(p.archive())
			}
		}
	}
	if t.Failed() {
		t.Log("-programs=1 -seed=N prints the program pN")
	}
}
