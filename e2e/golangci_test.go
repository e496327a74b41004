package e2e

import (
	"bytes"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/drivertest"
)

// In shop, the fault in service.go shows only once main has chosen a listener.
const shop = `
-- go.mod --
module example.com/shop

go 1.26
-- service/service.go --
package service

import "sync"

var Mu sync.Mutex

type Listener interface{ Changed() }

type Service struct{ Listener Listener }

func (s *Service) Update() {
	Mu.Lock()
	defer Mu.Unlock()
	s.Listener.Changed()
}
-- audit/audit.go --
package audit

import "example.com/shop/service"

type Log struct{}

func (Log) Changed() {
	service.Mu.Lock()
	defer service.Mu.Unlock()
}
-- main.go --
package main

import (
	"example.com/shop/audit"
	"example.com/shop/service"
)

func main() { (&service.Service{Listener: audit.Log{}}).Update() }
`

func TestPlugin(t *testing.T) {
	gcl, dir := buildLinter(t), t.TempDir()
	drivertest.Write(t, dir, shop+"-- .golangci.yml --\n"+exampleConfig(t))
	expect := func(step string, want ...string) {
		t.Helper()
		for _, cache := range []string{"cold", "warm"} {
			if got := gcl.run(t, dir).sorted(); !slices.Equal(got, want) {
				t.Errorf("%s, %s: got %q, want %q", step, cache, got, want)
			}
		}
	}
	withSettings := func(settings string) {
		drivertest.Write(t, dir, "-- .golangci.yml --\n"+strings.Replace(exampleConfig(t), "# settings:", "settings: "+settings, 1))
	}
	const fault = "service/service.go:14 relock"
	expect("across packages", fault)

	// Only main changes, so the facts of the other packages come from the cache.
	replace(t, filepath.Join(dir, "main.go"), "func main", "// main starts the shop.\nfunc main")
	expect("with cached facts", fault)

	drivertest.Write(t, dir, "-- .lockvet.yml --\ndisable: relock\n")
	expect("with .lockvet.yml")
	drivertest.Write(t, dir, "-- .lockvet.yml --\n")
	expect("with .lockvet.yml emptied", fault)

	withSettings("{exclude: [service/]}")
	expect("with settings")
	withSettings("{max_keys: 3}")
	if out := gcl.try(t, dir); out.Code <= 1 || !strings.Contains(out.Stderr, `the nearest is "max-keys"`) {
		t.Errorf("with a misspelt setting: exit code %d:\n%s", out.Code, out.Stderr)
	}
	withSettings("{max-keys: 3}")
	expect("with other settings", fault)

	service := filepath.Join(dir, "service", "service.go")
	replace(t, service, "s.Listener.Changed()", "s.Listener.Changed() //nolint:lockvet")
	expect("with nolint")
	replace(t, service, "//nolint:lockvet", "//lockvet:ignore relock a reason")
	expect("with an ignore comment")
	replace(t, service, " a reason", "")
	expect("with a malformed one", "service/service.go:14 bad-ignore", fault)
}

func TestPluginFixes(t *testing.T) {
	gcl, dir := buildLinter(t), t.TempDir()
	drivertest.Write(t, dir, "-- .golangci.yml --\n"+exampleConfig(t)+`-- go.mod --
module example.com/shop

go 1.26
-- .lockvet.yml --
strict: true
functions:
  - {func: example.com/shop.Locks.Grab, does: acquire, key: 1}
  - {func: example.com/shop.Locks.Free, does: release, key: 1}
-- shop.go --
package shop

import "context"

type Locks interface {
	Grab(ctx context.Context, key string) error
	Free(ctx context.Context, key string)
}

func Refund(ctx context.Context, locks Locks, id string) error {
	if err := locks.Grab(ctx, "refund:"+id); err != nil {
		return err
	}
	defer locks.Free(ctx, "refund:"+id)
	return nil
}
`)
	if got := gcl.run(t, dir).sorted(); !slices.Equal(got, []string{"shop.go:14 release-context"}) {
		t.Fatalf("before the fix: %q", got)
	}
	gcl.run(t, dir, "--fix")
	if got := gcl.run(t, dir).sorted(); len(got) > 0 {
		t.Errorf("after the fix: %q", got)
	}
}

// Two findings of the sample have the same edit, which must be made once.
func TestPluginFixesLeaks(t *testing.T) {
	gcl, dir := buildLinter(t), t.TempDir()
	sample, err := os.ReadFile(filepath.Join(drivertest.Root(), "cmd", "lockvet", "testdata", "leaks.go.txt"))
	if err != nil {
		t.Fatal(err)
	}
	before := regexp.MustCompile(`(?m)^.* // added\n`).ReplaceAllString(string(sample), "")
	drivertest.Write(t, dir, "-- .golangci.yml --\n"+exampleConfig(t)+"-- go.mod --\nmodule example.com/shop\n\ngo 1.26\n-- shop.go --\n"+before)
	gcl.run(t, dir, "--fix")
	got, err := os.ReadFile(filepath.Join(dir, "shop.go"))
	if err != nil {
		t.Fatal(err)
	}
	// golangci-lint formats what it fixes.
	want, err := format.Source(bytes.ReplaceAll(sample, []byte(" // added"), nil))
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("after the fixes (%v):\n%s", err, got)
	}
}

func replace(t *testing.T, file, old, with string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil || !strings.Contains(string(text), old) {
		t.Fatalf("%s lacks %q: %v", file, old, err)
	}
	if err := os.WriteFile(file, []byte(strings.Replace(string(text), old, with, 1)), 0o666); err != nil {
		t.Fatal(err)
	}
}
