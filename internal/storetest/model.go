package storetest

import (
	"math/rand/v2"
	"slices"

	lockrt "github.com/lockvet/lockvet/runtime"
)

// randomRequestsAgreeWithAModel checks each of a seeded run of requests against the
// leases that are held: it must be granted unless one of them conflicts with it.
func randomRequestsAgreeWithAModel(s *Scene) {
	const steps = 150
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"wallet:1", "stock:1", "{t}a", "{t}b", "{t}c", "other"}
	clients := []*lockrt.Client{s.crowdClient(), s.crowdClient()}
	var held []*lockrt.Lease
	fences := map[string]int64{}
	for range steps {
		if len(held) > 0 && random.IntN(3) == 0 {
			i := random.IntN(len(held))
			s.Release(held[i])
			held = slices.Delete(held, i, i+1)
			continue
		}
		var set lockrt.KeySet
		for range 1 + random.IntN(3) {
			if key := keys[random.IntN(len(keys))]; random.IntN(2) == 0 {
				set.Read = append(set.Read, key)
			} else {
				set.Write = append(set.Write, key)
			}
		}
		client := clients[random.IntN(len(clients))]
		if slices.ContainsFunc(held, func(lease *lockrt.Lease) bool { return conflict(lease.Keys(), set) }) {
			s.Taken(client.TryLockSet(s.Ctx, set))
			continue
		}
		// This is no try, because a release may not have reached every node of a quorum.
		lease := s.Held(client.LockSet(s.Ctx, set))
		held = append(held, lease)
		for _, key := range lease.Keys().Write {
			if lease.Fence(key) <= fences[key] {
				s.Fatalf("%s: fence %d follows %d", key, lease.Fence(key), fences[key])
			}
			fences[key] = lease.Fence(key)
		}
	}
}

func conflict(a, b lockrt.KeySet) bool {
	overlap := func(x, y []string) bool {
		return slices.ContainsFunc(x, func(key string) bool { return slices.Contains(y, key) })
	}
	return overlap(a.Write, b.Write) || overlap(a.Write, b.Read) || overlap(a.Read, b.Write)
}
