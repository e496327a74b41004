package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lockvet/lockvet/internal/redislayout"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"lockctl": main}) }

// A site is the servers that a script runs against, which it knows as $ADDR.
type site struct {
	addr    string
	rdb     redis.UniversalClient
	replica *testserver.Redis
}

func single(t *testing.T) site {
	server := testserver.AnyRedis(t).Start(t)
	return site{addr: server.Addr, rdb: server.Admin}
}

func TestScripts(t *testing.T) {
	for script, start := range map[string]func(*testing.T) site{
		"usage":    func(*testing.T) site { return site{} },
		"list":     single,
		"sweep":    single,
		"password": single,
		"doctor": func(t *testing.T) site {
			primary, replica := testserver.AnyRedis(t).StartReplicated(t)
			return site{primary.Addr, primary.Admin, replica}
		},
		"sentinel": func(t *testing.T) site {
			sentinel := testserver.AnyRedis(t).StartSentinel(t)
			return site{addr: sentinel.Addr, rdb: sentinel.Primary.Admin}
		},
		"cluster": func(t *testing.T) site {
			cluster := testserver.AnyRedis(t).StartCluster(t)
			return site{addr: cluster.Addrs()[0], rdb: cluster.Client(t)}
		},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			testscript.Run(t, testscript.Params{
				Files: []string{filepath.Join("testdata", script+".txtar")},
				Setup: func(env *testscript.Env) error {
					env.Setenv("ADDR", s.addr)
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"redis": s.redis, "hold": s.hold, "queue": s.queue, "restore": s.restore, "freeze-replica": s.freezeReplica,
				},
			})
		})
	}
}

// unescape lets a script write any byte as in a Go string.
func unescape(ts *testscript.TestScript, arg string) string {
	text, err := strconv.Unquote(`"` + arg + `"`)
	ts.Check(err)
	return text
}

// redis runs a command and prints its reply.
func (s site) redis(ts *testscript.TestScript, _ bool, args []string) {
	var command []any
	for _, arg := range args {
		command = append(command, unescape(ts, arg))
	}
	reply, err := s.rdb.Do(context.Background(), command...).Result()
	ts.Check(err)
	_, err = fmt.Fprintf(ts.Stdout(), "%+q\n", fmt.Sprint(reply))
	ts.Check(err)
}

func (s site) client(ts *testscript.TestScript) *lockrt.Client {
	locks, err := lockrt.New(s.rdb)
	ts.Check(err)
	ts.Defer(func() { ts.Check(locks.Close()) })
	return locks
}

// hold takes a key to "read" or to "write".
func (s site) hold(ts *testscript.TestScript, _ bool, args []string) {
	lock := (*lockrt.Client).Lock
	if args[0] == "read" {
		lock = (*lockrt.Client).RLock
	}
	_, err := lock(s.client(ts), context.Background(), unescape(ts, args[1]))
	ts.Check(err)
}

// queue adds a waiter for a key.
func (s site) queue(ts *testscript.TestScript, _ bool, args []string) {
	waiters := func() int {
		locks, err := redislayout.Inspect(context.Background(), s.rdb, args[0])
		ts.Check(err)
		return len(locks[0].Waiters)
	}
	locks, before := s.client(ts), waiters()
	go func() { _, _ = locks.Lock(context.Background(), args[0]) }() // until the client closes
	for waiters() == before {
		time.Sleep(10 * time.Millisecond)
	}
}

// restore feeds an audit file to redis-cli, as docs/operations.md says to.
func (s site) restore(ts *testscript.TestScript, _ bool, args []string) {
	cli := exec.Command("sh", "-c", `cut -d' ' -f2- "$0" | redis-cli -c -u "$1"`, ts.MkAbs(args[0]), "redis://"+s.addr)
	ts.Check(cli.Run())
}

func (s site) freezeReplica(ts *testscript.TestScript, _ bool, _ []string) {
	s.replica.Pause()
	for lagging := regexp.MustCompile(`lag=[2-9]`); ; time.Sleep(50 * time.Millisecond) {
		info, err := s.rdb.Info(context.Background(), "replication").Result()
		ts.Check(err)
		if lagging.MatchString(info) {
			return
		}
	}
}

func TestDoctorFindsClockSkew(t *testing.T) {
	t.Parallel()
	target := target{node: &redis.Options{Addr: single(t).addr}}
	d, err := connect(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	for offset, want := range map[time.Duration]string{-time.Hour: "s ahead of", time.Hour: "s behind"} {
		var out strings.Builder
		err := (&doctor{deployment: d, now: func() time.Time { return time.Now().Add(offset) }}).examine(t.Context(), &out)
		if !errors.Is(err, errProblems) || !strings.Contains(out.String(), want) {
			t.Errorf("got %v and\n%swant %q", err, &out, want)
		}
	}
}

func TestKeyIsKeptUnlessRecordedAndUnchanged(t *testing.T) {
	errDiskFull := errors.New("disk full")
	for name, meanwhile := range map[string]func(context.Context, *redis.Client) error{
		"new value":    func(ctx context.Context, rdb *redis.Client) error { return rdb.Set(ctx, "key", "new", 0).Err() },
		"expiry":       func(ctx context.Context, rdb *redis.Client) error { return rdb.Expire(ctx, "key", time.Hour).Err() },
		"not recorded": func(context.Context, *redis.Client) error { return errDiskFull },
	} {
		server := miniredis.RunT(t)
		rdb := redis.NewClient(&redis.Options{Addr: server.Addr()})
		if err := server.Set("key", "old"); err != nil {
			t.Fatal(err)
		}
		deleted, err := deleteKeys(t.Context(), rdb, []string{"key"}, func(string) error { return meanwhile(t.Context(), rdb) })
		if deleted["key"] || !server.Exists("key") || errors.Is(err, errDiskFull) != (name == "not recorded") {
			t.Errorf("%s: got %v, %v, and the key exists: %t", name, deleted, err, server.Exists("key"))
		}
	}
}

func TestPatternsWithNoText(t *testing.T) {
	for pattern, want := range map[string]bool{
		"": true, "*": true, "**": true, "*:*": true, "?*": true, "[^x]*": true, "*[^": true, `[^\]x]*`: true, "[^a-]x]*": true,
		"lock:*": false, "*:lock": false, `\**`: false, "[ab]lock*": false, "[a-z]x[0-9]*": false,
	} {
		if onlyWildcards.MatchString(pattern) != want {
			t.Errorf("%q: refused should be %t", pattern, want)
		}
	}
}
