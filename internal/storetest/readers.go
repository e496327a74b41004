package storetest

import (
	"context"
	"sync/atomic"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func readersShare(s *Scene) {
	a, b := s.Client(), s.Client()
	first, second := s.Held(a.RLock(s.Ctx, "k")), s.Held(b.TryRLock(s.Ctx, "k"))
	if fence := first.Fence("k"); fence != 0 {
		s.Errorf("a reader has fence %d", fence)
	}
	_, err := a.Lock(first.Context(), "k")
	s.Want(err, lockrt.ErrUpgrade)

	s.Release(first)
	s.Taken(a.TryLock(s.Ctx, "k"))
	s.Release(second)
	s.Held(a.Lock(s.Ctx, "k"))
	s.Taken(b.TryRLock(s.Ctx, "k"))
}

func readersExpireOneByOne(s *Scene) {
	a, b := s.Client(), s.Client()
	stale := s.Held(a.With(lockrt.WithFixedLease(Lease/2)).RLock(s.Ctx, "k"))
	live := s.Held(b.RLock(s.Ctx, "k"))
	<-stale.Context().Done()
	time.Sleep(Lease / 4)
	s.Taken(a.TryLock(s.Ctx, "k"))
	s.Release(live)
	s.Free(a, "k")
}

func readersQueueBehindAWriter(s *Scene) {
	a, b := s.Client(), s.Client()
	reader := s.Held(a.RLock(s.Ctx, "k"))
	writer := s.Queue(s.Ctx, b, "k")
	s.Taken(a.TryRLock(s.Ctx, "k"))
	read := func() (*lockrt.Lease, error) { return a.RLock(s.Ctx, "k") }
	late, later := s.QueueAt("k", read), s.QueueAt("k", read)

	s.Release(reader)
	written := s.Held(writer.Result())
	if !late.Waiting() || !later.Waiting() {
		s.Fatal("a reader has the key with the writer")
	}
	s.Release(written)
	s.Held(late.Result())
	s.Held(later.Result())
}

func readAndWriteKeysMix(s *Scene) {
	a, b := s.Client(), s.Client()
	lease := s.Held(a.LockSet(s.Ctx, lockrt.KeySet{Read: []string{"price", "both"}, Write: []string{"cart", "both"}}))
	if lease.Fence("price") != 0 || lease.Fence("cart") == 0 || lease.Fence("both") == 0 {
		s.Errorf("fences are %d, %d and %d; want one for each write key only", lease.Fence("price"), lease.Fence("cart"), lease.Fence("both"))
	}
	s.Release(s.Held(b.TryRLock(s.Ctx, "price")))
	s.Taken(b.TryLock(s.Ctx, "price"))
	s.Taken(b.TryRLock(s.Ctx, "both"))
	s.Taken(b.TryLockSet(s.Ctx, lockrt.KeySet{Read: []string{"a", "cart"}}))
	s.Release(lease)
	s.Free(b, "a", "price", "cart", "both")
}

func readersAndWritersNeverOverlap(s *Scene) {
	const writer = 1 << 16
	keys := []string{"a", "b", "c"}
	inside := make([]atomic.Int32, len(keys))
	crowd(s, func(client *lockrt.Client, worker, round int) error {
		var set lockrt.KeySet
		weights := map[int]int32{}
		for i, key := range keys {
			switch (worker*7 + round*(i+1) + i) % 4 {
			case 0:
				set.Write, weights[i] = append(set.Write, key), writer
			case 1, 2:
				set.Read, weights[i] = append(set.Read, key), 1
			}
		}
		if len(weights) == 0 {
			return nil
		}
		lease, err := client.LockSet(s.Ctx, set)
		if err != nil {
			return err
		}
		for i, weight := range weights {
			if n := inside[i].Add(weight); n > writer {
				s.Errorf("%s has %d writers and %d readers", keys[i], n/writer, n%writer)
			}
		}
		time.Sleep(time.Millisecond)
		for i, weight := range weights {
			inside[i].Add(-weight)
		}
		return lease.Release(context.Background())
	})
}
