package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/drivertest"
	"github.com/lockvet/lockvet/internal/rules"
)

// What the pages leave out of their examples: the imports, and the guarded work.
var (
	exampleImports = map[string]string{
		"context": "context", "errors": "errors", "log": "log", "rand": "crypto/rand", "sql": "database/sql", "sync": "sync", "time": "time",
		"errgroup":  "golang.org/x/sync/errgroup",
		"lockrt":    "github.com/lockvet/lockvet/runtime",
		"redis":     "github.com/redis/go-redis/v9",
		"redislock": "github.com/bsm/redislock",
		"redsync":   "github.com/go-redsync/redsync/v4",
	}
	exampleWork = `package example

import (
	"context"
	"database/sql"
)

var store *sql.DB

func write(ctx context.Context, id string) error {
	_, err := store.ExecContext(ctx, "UPDATE orders SET state = state + 1 WHERE id = $1", id)
	return err
}

func placeOrder(ctx context.Context, code, sku string) error { return write(ctx, code+sku) }
func reserve(ctx context.Context, id string) error           { return write(ctx, id) }
func markShipped(ctx context.Context, id string) error       { return write(ctx, id) }
func refund(ctx context.Context, id string) error            { return write(ctx, id) }
func settle(ctx context.Context, id string) error            { return write(ctx, id) }
func invoice(ctx context.Context, id string) error           { return write(ctx, id) }
`
	examplePattern = regexp.MustCompile("(?s)## (Wrong|Right)\n\n```go\n(.*?)```")
)

func exampleFile(code string) string {
	var imports strings.Builder
	for _, name := range slices.Sorted(maps.Keys(exampleImports)) {
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(code) {
			fmt.Fprintf(&imports, "import %s %q\n", name, exampleImports[name])
		}
	}
	return "package example\n" + imports.String() + "\n" + code
}

// TestPages checks that each wrong example gets its own rule's finding and no other, and each right one none.
func TestPages(t *testing.T) {
	lockvet, dir := drivertest.Build(t), t.TempDir()
	if err := drivertest.InitModule(dir); err != nil {
		t.Fatal(err)
	}
	generated := drivertest.Must(t, dir, lockvet, "order", "-package=example")
	for _, rule := range rules.All {
		examples := examplePattern.FindAllStringSubmatch(drivertest.Must(t, dir, lockvet, "explain", rule.ID), -1)
		if len(examples) != 2 {
			t.Fatalf("the page of %s has %d examples, want a wrong and a right one", rule.ID, len(examples))
		}
		for _, example := range examples {
			folder := filepath.Join(dir, rule.ID, strings.ToLower(example[1]))
			drivertest.Write(t, folder, "-- example.go --\n"+exampleFile(example[2])+"-- work.go --\n"+exampleWork+"-- lockorder.go --\n"+generated)
		}
	}

	for _, strict := range []bool{false, true} {
		out := drivertest.Run(t, dir, lockvet, "-format=json", fmt.Sprint("-strict=", strict))
		var report struct{ Findings []struct{ Rule, File string } }
		if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil || out.Code != 1 {
			t.Fatalf("exit code %d, %v:\n%s", out.Code, err, out.Stderr)
		}
		found := map[string][]string{}
		for _, f := range report.Findings {
			found[path.Dir(f.File)] = append(found[path.Dir(f.File)], f.Rule)
		}
		for _, rule := range rules.All {
			want := []string{rule.ID}
			if rule.ID == rules.BadIgnore {
				// The finding that the comment fails to silence.
				want = append(want, "endless-retry")
			}
			if wrong := found[rule.ID+"/wrong"]; rule.Strict == strict && !slices.Equal(wrong, want) {
				t.Errorf("the wrong example of %s gets %v", rule.ID, wrong)
			}
			if right := found[rule.ID+"/right"]; len(right) > 0 {
				t.Errorf("the right example of %s gets %v with -strict=%v", rule.ID, right, strict)
			}
		}
	}
}

func TestIndexListsEveryRule(t *testing.T) {
	index, err := os.ReadFile(filepath.Join(drivertest.Root(), "docs", "rules.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules.All {
		if rule.Strict {
			rule.Summary += " (strict)"
		}
		row := fmt.Sprintf("| [%s](rules/%[1]s.md) | %s | %s | %s |\n", rule.ID, rule.Analyzer, rule.Summary, rule.YieldsTo)
		if !strings.Contains(strings.ReplaceAll(string(index), "\r", ""), row) {
			t.Errorf("docs/rules.md lacks the row\n%s", row)
		}
	}
}
