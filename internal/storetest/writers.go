package storetest

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func writersExcludeEachOther(s *Scene) {
	a, b := s.Client(), s.Client()
	lease := s.Held(a.Lock(s.Ctx, "k"))
	s.Taken(a.TryLock(s.Ctx, "k"))
	s.Taken(b.TryLock(s.Ctx, "k"))
	s.Release(s.Held(b.TryLock(s.Ctx, "other")))

	waiter := s.Queue(s.Ctx, b, "k")
	s.Release(lease)
	s.Held(waiter.Result())
	s.Want(lease.Release(s.Ctx), lockrt.ErrReleased)
	s.Taken(a.TryLock(s.Ctx, "k"))
}

func allKeysOrNone(s *Scene) {
	a, b := s.Client(), s.Client()
	middle := s.Held(a.Lock(s.Ctx, "m"))
	s.Taken(b.TryMultiLock(s.Ctx, "z", "m", "a"))
	s.Free(a, "a", "z")

	_, err := b.With(lockrt.WithMaxWait(50*time.Millisecond)).MultiLock(s.Ctx, "z", "m", "a")
	s.Want(err, lockrt.ErrTimeout)
	s.Free(a, "a", "z")

	s.Release(middle)
	all := s.Held(b.MultiLock(s.Ctx, "z", "m", "a", "m"))
	for _, key := range []string{"a", "m", "z"} {
		s.Taken(a.TryLock(s.Ctx, key))
	}
	s.Release(all)
	s.Free(a, "a", "m", "z")
}

// crowd runs work in several goroutines of several clients, each for some rounds.
func crowd(s *Scene, work func(client *lockrt.Client, worker, round int) error) {
	const clients, workersEach, rounds = 3, 3, 12
	var wg sync.WaitGroup
	for c := range clients {
		client := s.crowdClient()
		for w := range workersEach {
			wg.Go(func() {
				for round := range rounds {
					if err := work(client, c*workersEach+w, round); err != nil {
						s.Error(err)
						return
					}
				}
			})
		}
	}
	wg.Wait()
}

func oppositeOrdersDoNotDeadlock(s *Scene) {
	keys := []string{"wallet:1", "stock:1", "stock:2", "coupon:1", "other"}
	inside := make([]atomic.Int32, len(keys))
	crowd(s, func(client *lockrt.Client, worker, round int) error {
		picks := []int{(worker + round) % 5, (worker + round + 1 + worker%2) % 5, (worker + round + 3) % 5}
		return client.Do(s.Ctx, []string{keys[picks[0]], keys[picks[1]], keys[picks[2]]}, func(context.Context) error {
			for _, i := range picks {
				if inside[i].Add(1) != 1 {
					s.Errorf("%s has two holders", keys[i])
				}
				defer inside[i].Add(-1)
			}
			time.Sleep(time.Millisecond)
			return nil
		})
	})
}

func anyBytesAreAKey(s *Scene) {
	keys := []string{"a b", "a}b", "{u}:x", "{}", "a/b", "..", "\x00\xff\xfe", "\r\n", "3:abc;", "%d %s", `"]]) error("x`, "ключ", strings.Repeat("long", 1000)}
	a, b := s.crowdClient(lockrt.WithMaxKeys(len(keys))), s.crowdClient()
	all := s.Held(a.MultiLock(s.Ctx, keys...))
	var waiters []*Pending
	for _, key := range keys {
		waiters = append(waiters, s.QueueAt(key, func() (*lockrt.Lease, error) {
			return b.LockSet(s.Ctx, lockrt.KeySet{Write: []string{key}, Read: []string{key + "\x00"}})
		}))
	}
	s.Release(all)
	for i, waiter := range waiters {
		s.Held(waiter.Result())
		s.Taken(a.TryLock(s.Ctx, keys[i]))
	}
}

func fencesRise(s *Scene) {
	var last atomic.Int64
	crowd(s, func(client *lockrt.Client, worker, _ int) error {
		keys := []string{"k", "a", "z"}[:1+worker%3]
		return client.Do(s.Ctx, keys, func(ctx context.Context) error {
			lease := lockrt.FromContext(ctx)
			if fence := lease.Fence("k"); last.Swap(fence) >= fence {
				s.Errorf("fence %d is not above the one before", fence)
			}
			if fence := lease.Fence("not held"); fence != 0 {
				s.Errorf("a key that is not held has fence %d", fence)
			}
			return nil
		})
	})
}

func liveHolderKeepsItsKeys(s *Scene) {
	a, b := s.Client(), s.Client()
	lease := s.Held(a.LockSet(s.Ctx, lockrt.KeySet{Write: []string{"a", "b"}, Read: []string{"r"}}))
	fence := lease.Fence("a")
	time.Sleep(Lease * 3 / 2)
	for _, key := range []string{"a", "b", "r"} {
		s.Taken(b.TryLock(s.Ctx, key))
	}
	s.Want(lease.Context().Err(), nil)
	if lease.Fence("a") != fence {
		s.Error("renewal changed the fence")
	}
	s.Release(lease)
}

func holderLearnsOfExpiryFirst(s *Scene) {
	a, b := s.Client(lockrt.WithFixedLease(Lease)), s.Client()
	began := time.Now()
	stale := s.Held(a.Lock(s.Ctx, "k"))
	next := s.Held(b.Lock(s.Ctx, "k"))
	if stale.Context().Err() == nil {
		s.Fatal("a second holder has the key, and the first has not been told")
	}
	if took := time.Since(began); took < Lease*9/10 {
		s.Errorf("a lease of %v lasted %v", Lease, took)
	}
	s.Want(context.Cause(stale.Context()), lockrt.ErrLost)
	if next.Fence("k") <= stale.Fence("k") {
		s.Errorf("fence %d follows %d", next.Fence("k"), stale.Fence("k"))
	}
	s.Want(stale.Release(s.Ctx), lockrt.ErrLost)
	s.Taken(a.TryLock(s.Ctx, "k"))
}

func closeFreesNothing(s *Scene) {
	a, b := s.Client(), s.Client()
	finished, forgotten := s.Held(a.Lock(s.Ctx, "finished")), s.Held(a.Lock(s.Ctx, "forgotten"))
	s.Held(b.Lock(s.Ctx, "busy"))
	waiter := s.Queue(s.Ctx, a, "busy")

	s.Want(a.Close(), nil)
	s.Want(waiter.Err(), lockrt.ErrClosed)
	s.Taken(b.TryLock(s.Ctx, "finished"))
	s.Release(finished)
	s.Free(b, "finished")
	s.AwaitWaiting("busy", 0)

	s.Held(b.Lock(s.Ctx, "forgotten"))
	s.Want(context.Cause(forgotten.Context()), lockrt.ErrLost)
}

func cancelledContextFreesNothing(s *Scene) {
	a, b := s.Client(), s.Client()
	ctx, cancel := context.WithCancel(s.Ctx)
	lease := s.Held(a.Lock(ctx, "k"))
	cancel()
	s.Want(lease.Context().Err(), nil)
	s.Taken(b.TryLock(s.Ctx, "k"))
	s.Want(lease.Release(ctx), nil)
	s.Free(b, "k")
}

func waiterThatLeavesLeavesNothing(s *Scene) {
	a, b := s.Client(), s.Client()
	holder := s.Held(a.Lock(s.Ctx, "k"))
	ctx, cancel := context.WithCancel(s.Ctx)
	leaver := s.QueueAt("k", func() (*lockrt.Lease, error) { return b.MultiLock(ctx, "a", "k") })
	stayer := s.Queue(s.Ctx, b, "k")
	cancel()
	s.Want(leaver.Err(), context.Canceled)
	s.AwaitWaiting("k", 1)
	s.Free(a, "a")
	s.Release(holder)
	s.Held(stayer.Result())
	s.AwaitWaiting("k", 0)
}

func firstComeFirstServed(s *Scene) {
	clients := []*lockrt.Client{s.Client(), s.Client(), s.Client()}
	holder := s.Held(clients[0].Lock(s.Ctx, "k"))
	var waiters []*Pending
	for i := range 8 {
		waiters = append(waiters, s.Queue(s.Ctx, clients[i%3], "k"))
	}
	for i, waiter := range waiters {
		if !waiter.Waiting() {
			s.Fatalf("waiter %d returned before its turn", i)
		}
		s.Release(holder)
		s.Taken(clients[0].TryLock(s.Ctx, "k"))
		holder = s.Held(waiter.Result()) // out of turn, this would time out
	}
}

func multiKeyWaiterIsNotStarved(s *Scene) {
	a, b := s.Client(), s.Client()
	// Two holders take turns so that, left to them, a and b are never free together.
	first, second := s.Held(a.Lock(s.Ctx, "a")), s.Held(a.Lock(s.Ctx, "b"))
	both := s.Queue(s.Ctx, b, "a", "b")
	s.Release(first)
	s.AwaitWaiting("b", 1)
	s.Taken(a.TryLock(s.Ctx, "a"))
	s.Release(second)
	s.Held(both.Result())
}

func holderPassesAWaiterThatAwaitsIt(s *Scene) {
	a, b := s.Client(), s.Client()
	holder := s.Held(a.Lock(s.Ctx, "wallet:1"))
	waiter := s.Queue(s.Ctx, b, "wallet:1", "stock:1")
	s.Release(s.Held(a.Lock(holder.Context(), "stock:1")))
	s.Release(holder)
	s.Held(waiter.Result())
}

// Within a class a holder may ask against the byte order, for a key that a waiter has first.
func holderPassesAgainstByteOrder(s *Scene) {
	client := s.Client()
	holder := s.Held(client.Lock(s.Ctx, "stock:9"))
	var waiters []*Pending
	for range 3 {
		waiters = append(waiters, Start(func() (*lockrt.Lease, error) {
			return nil, client.Do(s.Ctx, []string{"stock:1", "stock:9"}, func(context.Context) error { return nil })
		}))
	}
	time.Sleep(200 * time.Millisecond)
	s.Release(s.Held(client.Lock(holder.Context(), "stock:1")))
	s.Release(holder)
	for _, waiter := range waiters {
		s.Want(waiter.Err(), nil)
	}
}

func reentryKeepsKeyAndFence(s *Scene) {
	a, b := s.Client(), s.Client()
	outer := s.Held(a.Lock(s.Ctx, "wallet:1"))
	inner := s.Held(a.MultiLock(outer.Context(), "wallet:1", "stock:1"))
	if inner.Fence("wallet:1") != outer.Fence("wallet:1") || inner.Fence("stock:1") == 0 {
		s.Errorf("inner fences are %d and %d; the outer is %d", inner.Fence("wallet:1"), inner.Fence("stock:1"), outer.Fence("wallet:1"))
	}
	s.Release(inner)
	s.Free(b, "stock:1")
	s.Taken(b.TryLock(s.Ctx, "wallet:1"))
	s.Release(outer)
	s.Free(b, "wallet:1")
}
