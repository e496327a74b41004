package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/lockvet/lockvet/internal/drivertest"
)

var release = module.Version{Path: "github.com/lockvet/lockvet", Version: "v0.1.0"}

const fresh = `
-- go.mod --
module example.com/fresh

go 1.26
-- main.go --
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/alicebob/miniredis/v2"
	lockrt "github.com/lockvet/lockvet/runtime"
	"github.com/redis/go-redis/v9"
)

func main() {
	server, err := miniredis.Run()
	if err != nil {
		log.Fatal(err)
	}
	locks, err := lockrt.New(redis.NewClient(&redis.Options{Addr: server.Addr()}))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	lease, err := locks.Lock(ctx, "stock:1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Exists("stock:1"), lease.Release(ctx), server.Exists("stock:1"))
}
-- leak.go --
package main

import (
	"errors"
	"sync"
)

func take(mu *sync.Mutex, left *int) error {
	mu.Lock()
	if *left == 0 {
		return errors.New("sold out")
	}
	*left--
	mu.Unlock()
	return nil
}
`

func fileURL(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }

// TestInstall uses only local files: a proxy that holds this checkout's zip, and one that is the user's download cache.
func TestInstall(t *testing.T) {
	drivertest.Must(t, drivertest.Root(), "go", "mod", "download")
	downloads := fileURL(filepath.Join(strings.TrimSpace(drivertest.Must(t, ".", "go", "env", "GOMODCACHE")), "cache", "download"))
	proxy := t.TempDir()
	archive := publish(t, proxy)
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", "-modcacherw -trimpath -buildvcs=false")
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")

	t.Run("module zip", func(t *testing.T) {
		t.Setenv("GOPROXY", fileURL(proxy)+","+downloads)
		installAndUse(t)
	})
	t.Run("git URL", func(t *testing.T) {
		repository := filepath.Join(t.TempDir(), "lockvet")
		if err := zip.Unzip(repository, release, archive); err != nil {
			t.Fatal(err)
		}
		drivertest.Must(t, repository, "git", "init", "-q")
		drivertest.Must(t, repository, "git", "add", ".")
		drivertest.Must(t, repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Release")
		drivertest.Must(t, repository, "git", "tag", release.Version)
		t.Setenv("GOPROXY", downloads)
		t.Setenv("GOPRIVATE", release.Path)
		t.Setenv("GIT_CONFIG_COUNT", "1")
		t.Setenv("GIT_CONFIG_KEY_0", "url."+fileURL(repository)+".insteadOf")
		t.Setenv("GIT_CONFIG_VALUE_0", "https://"+release.Path)
		installAndUse(t)
	})
}

// publish lays the checkout out in a module proxy, and returns its zip.
func publish(t *testing.T, proxy string) string {
	goMod, err := os.ReadFile(filepath.Join(drivertest.Root(), "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(proxy, release.Path, "@v")
	v := release.Version
	drivertest.Write(t, dir, "-- list --\n"+v+"\n-- "+v+".info --\n{\"Version\": \""+v+"\"}\n-- "+v+".mod --\n"+string(goMod))
	file, err := os.Create(filepath.Join(dir, v+".zip"))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(zip.CreateFromDir(file, release, drivertest.Root()), file.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

func installAndUse(t *testing.T) {
	bin, dir := t.TempDir(), t.TempDir()
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOBIN", bin)
	command := release.Path + "/cmd/lockvet@" + release.Version
	drivertest.Must(t, dir, "go", "install", command)
	lockvet := filepath.Join(bin, "lockvet")
	if got := drivertest.Must(t, dir, lockvet, "version"); !strings.Contains(got, release.Version) {
		t.Errorf("the version is %q", got)
	}

	drivertest.Write(t, dir, fresh)
	drivertest.Must(t, dir, "go", "get", "-tool", command)
	drivertest.Must(t, dir, "go", "get", ".")
	if got, want := drivertest.Must(t, dir, "go", "run", "."), "true <nil> false\n"; got != want {
		t.Errorf("taking a lock printed %q, want %q", got, want)
	}

	tool := strings.TrimSpace(drivertest.Must(t, dir, "go", "tool", "-n", "lockvet"))
	for _, check := range [][]string{{lockvet, "./..."}, {"go", "tool", "lockvet", "./..."}, {"go", "vet", "-vettool=" + tool, "./..."}} {
		out := drivertest.Run(t, dir, check...)
		if found := parseText(out.Stdout + out.Stderr).sorted(); out.Code != 1 || len(found) != 1 || !strings.HasSuffix(found[0], " lock-leak") {
			t.Errorf("%q exited with %d:\n%s%s", check, out.Code, out.Stdout, out.Stderr)
		}
	}
}
