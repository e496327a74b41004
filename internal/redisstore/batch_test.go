package redisstore_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestLockAndUnlockAreTwoCalls(t *testing.T) {
	r := startRig(t)
	client := r.proxied(long)
	r.proxy.DelayReplies(5 * time.Millisecond) // too far for a hurried request, which a stall would repeat
	r.Release(r.Held(client.Lock(r.Ctx, "warm")))
	calls := r.scriptCalls()
	r.Release(r.Held(client.MultiLock(r.Ctx, "a", "b", "c")))
	if calls := r.scriptCalls() - calls; calls != 2 {
		t.Errorf("%d script calls", calls)
	}
}

func TestBadKeysDoNotHurtTheirBatch(t *testing.T) {
	t.Parallel()
	testserver.EachRedis(t, func(t *testing.T, build testserver.RedisBuild) {
		r := newRig(t, build.Start(t))
		client := r.proxied(long)
		changed := r.Held(client.Lock(r.Ctx, "ok:changed"))
		r.do("DEL", r.Stored("ok:changed"))
		r.do("HSET", r.Stored("ok:changed"), "field", "value")
		r.do("HSET", r.Stored("ok:hash"), "field", "value")
		r.do("ACL", "SETUSER", "default", "resetkeys", "~lockvet:*", "~"+r.Stored("ok:*"))

		r.proxy.DelayReplies(20 * time.Millisecond) // so that the requests share batches
		var wg sync.WaitGroup
		for i := range 60 {
			wg.Go(func() {
				keys, want := []string{fmt.Sprint("ok:", i)}, error(nil)
				switch i % 10 {
				case 3:
					keys, want = append(keys, "ok:hash"), lockrt.ErrTaken
				case 7:
					keys, want = append(keys, "forbidden"), lockrt.ErrUnavailable
				}
				lease, err := client.TryMultiLock(r.Ctx, keys...)
				if err == nil {
					err = lease.Release(r.Ctx)
				}
				if !errors.Is(err, want) || r.lock(keys[0]).Left != 0 {
					t.Errorf("%q: got error %v, want %v; the first key is %+v", keys, err, want, r.lock(keys[0]))
				}
			})
		}
		err := changed.Release(r.Ctx)
		wg.Wait()
		r.Want(err, lockrt.ErrLost)
		if n := r.node.Admin.HLen(r.Ctx, r.Stored("ok:hash")).Val(); n != 1 {
			t.Error("the hash was overwritten")
		}
	})
}

func TestConcurrentRequestsShareCalls(t *testing.T) {
	for _, size := range []int{1, 250} {
		t.Run(fmt.Sprint(size, " keys"), func(t *testing.T) {
			r := startRig(t)
			client := r.proxied(long, lockrt.WithMaxKeys(size))
			requests := min(5000/size, 1000)
			calls := r.scriptCalls()
			r.proxy.DelayReplies(20 * time.Millisecond)
			var pending []*storetest.Pending
			for i := range requests {
				keys := make([]string, size)
				for k := range keys {
					keys[k] = fmt.Sprint(i, ":", k)
				}
				pending = append(pending, storetest.Start(func() (*lockrt.Lease, error) { return client.MultiLock(r.Ctx, keys...) }))
			}
			for _, p := range pending {
				r.Held(p.Result())
			}
			r.proxy.Heal()
			if calls := r.scriptCalls() - calls; size == 1 && calls > requests/2 {
				t.Errorf("%d requests took %d calls", requests, calls)
			}
		})
	}
}

func TestOneBatchGrantsAKeyOnce(t *testing.T) {
	t.Parallel()
	testserver.EachRedis(t, func(t *testing.T, build testserver.RedisBuild) {
		r := newRig(t, build.Start(t))
		client := r.proxied(long)
		r.proxy.DelayReplies(50 * time.Millisecond) // so that the requests share a batch
		for i := range 2 {
			storetest.Start(func() (*lockrt.Lease, error) { return client.TryLock(r.Ctx, fmt.Sprint("ahead", i)) })
			time.Sleep(10 * time.Millisecond)
		}
		var tries []*storetest.Pending
		for i := range 20 {
			tries = append(tries, storetest.Start(func() (*lockrt.Lease, error) { return client.TryMultiLock(r.Ctx, "k", fmt.Sprint("own", i)) }))
		}
		holders := 0
		for _, try := range tries {
			if lease, err := try.Result(); !errors.Is(err, lockrt.ErrTaken) {
				r.Held(lease, err)
				holders++
			}
		}
		if holders != 1 {
			t.Errorf("the key has %d holders", holders)
		}
	})
}

func TestLockNamedLikeAHelperIsJustALock(t *testing.T) {
	r := startRig(t)
	client := r.Client(lockrt.WithPrefix(""))
	r.Held(client.MultiLock(r.Ctx, "lockvet:1:fence", "lockvet:1:clients", "lockvet:1:q:k"))
	r.Taken(client.TryLock(r.Ctx, "lockvet:1:fence"))
	r.Held(client.TryMultiLock(r.Ctx, "k", "lockvet:1:key:lockvet:1:fence"))
}

func TestFullRedisStillRenewsAndReleases(t *testing.T) {
	r := startRig(t)
	client := r.Client()
	lease := r.Held(client.LockSet(r.Ctx, lockrt.KeySet{Read: []string{"r"}, Write: []string{"k"}}))
	r.do("CONFIG", "SET", "maxmemory", 1)
	_, err := client.Lock(r.Ctx, "l")
	r.Want(err, lockrt.ErrUnavailable)
	time.Sleep(storetest.Lease)
	r.Release(lease)
}
