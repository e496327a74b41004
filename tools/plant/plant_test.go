package main

import (
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const shop = "testdata/shop"

func loadShop(t *testing.T) *program {
	t.Helper()
	dir, err := copyModule(shop, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p, err := load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func drawAll(p *program, seed uint64) []mutant {
	u := newUrn(p, rand.New(rand.NewPCG(seed, 0)))
	var all []mutant
	for drawn := u.draw(10); len(drawn) > 0; drawn = u.draw(10) {
		all = append(all, drawn...)
	}
	return all
}

func TestSitesAreThoseThatTheCommentsName(t *testing.T) {
	p := loadShop(t)
	want := map[string]bool{}
	for _, m := range regexp.MustCompile(`(?m)^func (?:\(.*?\) )?(\w+).* // (.*)`).FindAllStringSubmatch(string(p.files[0].source), -1) {
		for kind := range strings.FieldsSeq(m[2]) {
			want[m[1]+" "+kind] = true
		}
	}
	var got []string
	for _, m := range drawAll(p, 1) {
		got = append(got, m.in.decl.Name.Name+" "+m.kind.name)
		if strings.Count(string(m.in.mutate([]mutant{m})), "\n") != strings.Count(string(m.in.source), "\n") {
			t.Errorf("%s moves lines", m)
		}
	}
	slices.Sort(got)
	if want := slices.Sorted(maps.Keys(want)); !slices.Equal(got, want) {
		t.Errorf("planted\n%q\nwant\n%q", got, want)
	}
}

func TestSeedDecidesTheDraw(t *testing.T) {
	p := loadShop(t)
	same := func(a, b mutant) bool { return a.String() == b.String() }
	if !slices.EqualFunc(drawAll(p, 1), drawAll(p, 1), same) {
		t.Error("one seed gave two draws")
	}
	if slices.EqualFunc(drawAll(p, 1), drawAll(p, 2), same) {
		t.Error("two seeds gave one draw")
	}
}

func TestFindingCountsOnceAndOnlyForItsRule(t *testing.T) {
	mutants := slices.DeleteFunc(drawAll(loadShop(t), 1), func(m mutant) bool { return m.kind.name != "drop-rollback" })
	at := func(m mutant) remark { return remark{File: m.in.name, Line: m.in.line(m.at)} }
	var r result
	r.score(1, mutants, []finding{
		{remark: at(mutants[1]), Rule: "tx-leak", Steps: []remark{at(mutants[0])}},
		{remark: at(mutants[2]), Rule: "relock"},
		{remark: remark{File: "other.go"}, Rule: "tx-leak"},
	})
	for i, o := range r.outcomes {
		if (o.by != nil) != (i == 1) {
			t.Errorf("%s: found by %v", o.mutant, o.by)
		}
	}
	if len(r.extras) != 2 || !r.extras[0].explained || r.extras[1].explained {
		t.Errorf("want a side effect and an unexplained finding, got\n%s", &r)
	}
}

func TestScratchMustBeOurs(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "notes"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for _, scratch := range []string{dir, shop, filepath.Join(shop, "copy"), "testdata"} {
		if _, err := copyModule(shop, scratch); err == nil {
			t.Errorf("%s was accepted", scratch)
		}
	}
}

func TestLockvetFindsEveryKind(t *testing.T) {
	if testing.Short() {
		t.Skip("builds lockvet")
	}
	binary := filepath.Join(t.TempDir(), "lockvet.exe")
	if out, err := exec.Command("go", "-C", "../..", "build", "-o", binary, "./cmd/lockvet").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	r, err := experiment{module: shop, scratch: t.TempDir(), lockvet: binary, seed: 1, rounds: 5, each: 10}.run()
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range kinds {
		if found, planted := r.count(k); found == 0 || found < planted {
			t.Fatalf("%s: found %d of %d\n%s", k.name, found, planted, r)
		}
	}
}
