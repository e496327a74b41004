package main

import (
	"fmt"
	"io"
	"path/filepath"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// BenchmarkCommands runs each command on a Redis with many keys that never expire,
// and a tenth as many locks.
func BenchmarkCommands(b *testing.B) {
	for _, keys := range []int{1000, 1_000_000} {
		node := testserver.AnyRedis(b).Start(b)
		holdLocks(b, node, keys/10)
		for _, command := range []struct {
			name string
			args []string
		}{
			{"list", []string{"list"}},
			{"list-pattern", []string{"list", "stock:*"}},
			{"doctor", []string{"doctor", "-replicas", "0"}},
			{"sweep", []string{"sweep", "stuck:*"}},
			{"sweep-delete", []string{"sweep", "-delete", "-audit", filepath.Join(b.TempDir(), "audit"), "stuck:*"}},
		} {
			b.Run(fmt.Sprint(keys, "/", command.name), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					if err := node.Admin.Do(b.Context(), "DEBUG", "POPULATE", keys, "stuck").Err(); err != nil {
						b.Fatal(err)
					}
					b.StartTimer()
					if err := run(b.Context(), append([]string{"-redis", "redis://" + node.Addr}, command.args...), io.Discard); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func holdLocks(b *testing.B, node *testserver.Redis, n int) {
	const keysEach = 100
	locks, err := lockrt.New(node.Admin, lockrt.WithFixedLease(time.Hour), lockrt.WithMaxKeys(keysEach))
	for first := 0; first < n && err == nil; first += keysEach {
		keys := make([]string, keysEach)
		for i := range keys {
			keys[i] = fmt.Sprint("stock:", first+i)
		}
		_, err = locks.MultiLock(b.Context(), keys...) //lockvet:ignore lock-leak the locks are there to be listed
	}
	if err != nil {
		b.Fatal(err)
	}
}
