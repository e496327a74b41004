// Package testserver starts real servers for a test, on free loopback ports, and
// stops them when the test ends. A test that needs a server which is not installed
// is skipped, or fails if the environment has CI=true.
package testserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// A program is something that a test needs to have installed.
type program struct {
	title string
	// locate returns the program's path, or "" if it is not installed.
	locate func() string
}

var (
	redisOnPath = program{"Redis (redis-server)", func() string { return lookPath("redis-server") }}
	redis8      = program{"Redis 8 ($LOCKVET_REDIS8)", func() string { return lookPath(os.Getenv("LOCKVET_REDIS8")) }}
	postgres    = program{"PostgreSQL (postgres)", locatePostgres}
	mariaDB     = program{"MariaDB (mariadbd)", func() string { return lookPath("mariadbd", "/usr/sbin/mariadbd") }}
	zooKeeper   = program{"ZooKeeper (" + zooKeeperJar + ")", locateZooKeeperJava}
)

// Missing names the servers that are not installed, and whose tests are therefore skipped.
func Missing() []string {
	var titles []string
	for _, p := range []program{redisOnPath, redis8, postgres, mariaDB, zooKeeper} {
		if !p.installed() {
			titles = append(titles, p.title)
		}
	}
	return titles
}

func (p program) installed() bool { return supported && p.locate() != "" }

// require returns the program's path, or ends the test.
func (p program) require(t testing.TB) string {
	t.Helper()
	if !p.installed() {
		end := t.Skipf
		if os.Getenv("CI") == "true" {
			end = t.Fatalf
		}
		end("%s is not installed; on Debian, source .ci/install-servers", p.title)
	}
	return p.locate()
}

// lookPath returns the first of the candidates that can be run, or "".
func lookPath(candidates ...string) string {
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// locatePostgres also looks where Debian keeps the server, off the PATH. It follows
// links, so that initdb is found beside the result.
func locatePostgres() string {
	versions, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres") // the pattern is valid
	slices.Reverse(versions)
	found := lookPath(append(versions, "postgres")...)
	if found == "" {
		return ""
	}
	path, _ := filepath.EvalSymlinks(found) // "" for a broken link
	return path
}

func locateZooKeeperJava() string {
	if _, err := os.Stat(zooKeeperJar); err != nil {
		return ""
	}
	return lookPath("java")
}
