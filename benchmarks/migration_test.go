package benchmarks

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// A shop is the service of docs/migration.md, with the old library and the new.
type shop struct {
	rdb     *redis.Client
	mutexes *redsync.Redsync
	locks   *lockrt.Client
}

func (s *shop) sellBefore(ctx context.Context, sku string) (err error) {
	mutex := s.mutexes.NewMutex("stock:" + sku)
	if err := mutex.LockContext(ctx); err != nil {
		return err
	}
	defer func() {
		_, unlockErr := mutex.UnlockContext(context.WithoutCancel(ctx))
		err = errors.Join(err, unlockErr)
	}()
	return s.takeOne(ctx, sku)
}

func (s *shop) sellAfter(ctx context.Context, sku string) error {
	return s.locks.Do(ctx, []string{"stock:" + sku}, func(ctx context.Context) error {
		return s.takeOne(ctx, sku)
	})
}

// takeOne reads and then writes, which only a lock makes safe.
func (s *shop) takeOne(ctx context.Context, sku string) error {
	units, err := s.rdb.Get(ctx, "units:"+sku).Int()
	if err != nil {
		return err
	}
	time.Sleep(time.Millisecond)
	return s.rdb.Set(ctx, "units:"+sku, units-1, 0).Err()
}

func TestOldAndNewProcessesLoseNoSale(t *testing.T) {
	const buyers, salesEach = 3, 10
	node := testserver.AnyRedis(t).Start(t)
	must(t, node.Admin.Set(t.Context(), "units:42", 2*buyers*salesEach, 0).Err())
	locks, err := lockrt.New(node.Client(t))
	must(t, err)
	defer func() { must(t, locks.Close()) }()
	s := &shop{node.Admin, redsync.New(goredis.NewPool(node.Client(t))), locks}

	var wg sync.WaitGroup
	for range buyers {
		for _, sell := range []func(context.Context, string) error{s.sellBefore, s.sellAfter} {
			wg.Go(func() {
				for range salesEach {
					if err := sell(t.Context(), "42"); err != nil {
						t.Error(err)
					}
				}
			})
		}
	}
	wg.Wait()
	if left := node.Admin.Get(t.Context(), "units:42").Val(); left != "0" {
		t.Errorf("%s units are left after all were sold", left)
	}
}

func TestMigrationPageShowsTheTestedCode(t *testing.T) {
	page, err := os.ReadFile("../docs/migration.md")
	must(t, err)
	source, err := os.ReadFile("migration_test.go")
	must(t, err)
	samples := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(samples) == 0 {
		t.Error("the page has no sample")
	}
	for _, sample := range samples {
		if !strings.Contains(string(source), sample[1]) {
			t.Errorf("no test runs this sample:\n%s", sample[1])
		}
	}
}

func TestRuntimeSharesKeysWithOtherLibraries(t *testing.T) {
	a := nodeArena(testserver.AnyRedis(t).Start(t))
	clients := []locker{openRuntime(t, a), tunedRedsync(plain).open(t, a), tunedRedislock(plain).open(t, a)}
	mixed := load{workers: 6, keys: 1, shared: 2, hold: time.Millisecond, think: time.Millisecond}
	if r := measure(t, mixed, clients, a, time.Second, time.Minute); r.failures+r.overlaps > 0 || r.perSecond == 0 {
		t.Errorf("%d operations failed, %d shared a key, and %.0f a second succeeded", r.failures, r.overlaps, r.perSecond)
	}
}
